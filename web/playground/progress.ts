// Tells of a compile only once it has taken long enough to be noticed.
import { computed, effect, type ReadonlySignal, signal } from "@preact/signals-core";
import { byId } from "./page.js";

const patience = 400;

/** `activity` is empty while the compiler is idle. */
export function showProgress(activity: ReadonlySignal<string>, onCancel: () => void): void {
  const isActive = computed(() => activity.value !== "");
  byId("cancel").onclick = onCancel;
  const isNoticed = signal(false);
  effect(() => {
    byId("progress").hidden = !isNoticed.value;
    if (isNoticed.value) {
      byId("progress-text").textContent = activity.value;
    }
  });
  effect(() => {
    isNoticed.value = false;
    const timer = isActive.value ? setTimeout(() => Object.assign(isNoticed, { value: true }), patience) : undefined;
    return () => clearTimeout(timer);
  });
}
