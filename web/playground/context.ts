// What the playground's panes share. Each pane follows what it reads of this.
import type { ReadonlySignal } from "@preact/signals-core";
import type { Remark } from "passlens";
import type { Controller } from "../controller/controller.js";
import type { State } from "../state/state.js";
import type { Lit } from "../steps/subject.js";
import type { Presenter } from "../views/common/presenter.js";
import type { ViewHost } from "../views/common/view.js";

export interface Context extends ViewHost {
  readonly controller: Controller<State>;
  readonly state: Readonly<State>;
  readonly presenter: ReadonlySignal<Presenter>;
  /** Those that go with the view and the step that are on show. */
  readonly remarks: ReadonlySignal<readonly Remark[]>;
  /** What lights up with the selection, if there is one. */
  selectedKin(): Lit | undefined;
  /** Saves the change, and brings the page up to date. */
  change(patch: Partial<State>): void;
}
