// Tells of a compile only once it has taken long enough to be noticed.
import { byId } from "./page.js";

const patience = 400;

export class Progress {
  #timer?: ReturnType<typeof setTimeout>;

  constructor(onCancel: () => void) {
    byId("cancel").onclick = onCancel;
  }

  say(text: string): void {
    byId("progress-text").textContent = text;
    this.#timer ??= setTimeout(() => byId("progress").removeAttribute("hidden"), patience);
  }

  end(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    byId("progress").hidden = true;
  }
}
