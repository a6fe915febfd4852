// What the playground's panes share. Each pane follows what it reads of this.
import type { ReadonlySignal } from "@preact/signals-core";
import type { Controller } from "../controller/controller.js";
import type { Catalog } from "../state/settings.js";
import type { State } from "../state/state.js";
import type { Presenter } from "../views/common/presenter.js";

export interface Context {
  readonly controller: Controller<State>;
  readonly catalog: Catalog;
  readonly state: Readonly<State>;
  readonly presenter: ReadonlySignal<Presenter>;
  /** Saves the change, and brings the page up to date. */
  change(patch: Partial<State>): void;
}
