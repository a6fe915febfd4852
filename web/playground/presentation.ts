// The page for a projector: large type, few controls, and arrow keys that go from change to change.
import { batch, computed, effect, signal } from "@preact/signals-core";
import { byId } from "./page.js";
import { setAside } from "./panes.js";

export const isPresenting = signal(false);
export const windowWidth = signal(innerWidth);
addEventListener("resize", () => Object.assign(windowWidth, { value: innerWidth }));

/** How much larger the panes' contents are. Code is at least 16 pixels high, and grows with the screen. */
export const enlargement = computed(() => (isPresenting.value ? Math.max(4 / 3, windowWidth.value / 1120) : 1));

/** A presenter's clicker sends the last two. */
const directions: Record<string, number> = { ArrowRight: 1, ArrowLeft: -1, PageDown: 1, PageUp: -1 };

export function present(isOn: boolean): void {
  batch(() => {
    isPresenting.value = isOn;
    setAside.value = isOn ? ["pipeline"] : [];
  });
  if (isOn !== Boolean(document.fullscreenElement)) {
    // Where the browser refuses the whole screen, its window serves.
    (isOn ? document.documentElement.requestFullscreen?.() : document.exitFullscreen())?.catch(() => {});
  }
}

/** Text that is being typed keeps its keys, as does a pane's border. */
function needsArrows(target: EventTarget | null): boolean {
  const typed = "#editor, dialog, select, textarea, .splitter, input:not([type=checkbox])";
  return target instanceof Element && target.closest(typed) !== null;
}

/** `advance` goes a step forward or back. */
export function setUpPresentation(advance: (direction: number) => void): void {
  const toggle = byId<HTMLButtonElement>("present");
  toggle.disabled = false;
  toggle.onclick = () => present(!isPresenting.value);
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || present(false));
  const onKey = (event: KeyboardEvent) => {
    const direction = directions[event.key];
    const isPlain = !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
    if (isPresenting.value && direction && isPlain && !needsArrows(event.target)) {
      event.preventDefault();
      event.stopPropagation();
      advance(direction);
    }
  };
  addEventListener("keydown", onKey, { capture: true });
  effect(() => {
    document.body.classList.toggle("presenting", isPresenting.value);
    document.body.style.setProperty("--enlargement", `${enlargement.value}`);
    toggle.textContent = isPresenting.value ? "Stop presenting" : "Present";
  });
}
