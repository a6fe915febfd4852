// Runs a view's long work over several tasks, so that the page goes on answering.
import type { Staged } from "passlens/render";
import { breathe } from "./dom.js";

/** In milliseconds. */
const longestTask = 20;

export class StagedWork {
  #turn = 0;

  /** Gives up the last work. Says whether this one came to its end. */
  async run(stages: Staged<void>): Promise<boolean> {
    const turn = ++this.#turn;
    let start = performance.now();
    for (const _ of stages) {
      if (performance.now() - start > longestTask) {
        await breathe();
        if (turn !== this.#turn) {
          return false;
        }
        start = performance.now();
      }
    }
    return true;
  }
}
