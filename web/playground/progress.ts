// Tells of a compile only once it has taken long enough to be noticed.
import { computed, effect, type ReadonlySignal } from "@preact/signals-core";
import { byId } from "./page.js";

const patience = 400;

/** `activity` is empty while the compiler is idle. */
export function showProgress(activity: ReadonlySignal<string>, onCancel: () => void): void {
  const isActive = computed(() => activity.value !== "");
  byId("cancel").onclick = onCancel;
  effect(() => {
    byId("progress-text").textContent = activity.value;
  });
  effect(() => {
    byId("progress").hidden = true;
    const timer = isActive.value ? setTimeout(() => byId("progress").removeAttribute("hidden"), patience) : undefined;
    return () => clearTimeout(timer);
  });
}
