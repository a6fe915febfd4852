// What the playground's panes share.

import type { Session } from "../controller/session.js";
import type { Catalog, PipelineRow, Settings } from "../state/settings.js";
import type { State } from "../state/state.js";
import type { TracedFunction } from "../steps/traced-function.js";
import type { Presenter } from "../views/common/presenter.js";

/** The last compile that gave something to look at. */
export interface Shown {
  traced: TracedFunction;
  /** What it was compiled with, which the state may have left behind. */
  settings: Settings;
  target: string;
  rows: PipelineRow[];
  /** Differs between functions and between documents. */
  subject: string;
}

export interface Context {
  readonly catalog: Catalog;
  readonly session: Session;
  readonly state: State;
  readonly presenter: Presenter;
  /** Saves the change, and brings the page up to date. */
  change(patch: Partial<State>): void;
}
