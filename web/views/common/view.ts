// What a view is, and what it may ask of the page that hosts it.
import type { Remark, Step } from "passlens";
import { type PipelineRow, stepAt } from "../../state/pipeline-rows.js";
import type { Catalog } from "../../state/settings.js";
import type { State } from "../../state/state.js";
import type { Runner } from "../../steps/runner.js";
import type { Lit } from "../../steps/subject.js";
import type { StepContent, TracedFunction } from "../../steps/traced-function.js";
import { breathe } from "./dom.js";
import type { Presenter } from "./presenter.js";

export type ViewState = Pick<
  State,
  "settings" | "rules" | "step" | "targets" | "showsDirectives" | "pinned" | "run" | "choices"
>;

export interface ViewHost {
  readonly catalog: Catalog;
  /** Each field is a signal. */
  readonly state: Readonly<ViewState>;
  readonly runner: Runner;
  /** In another's page a view leaves the wheel alone, and has only the controls that it cannot do without. */
  readonly isEmbedded: boolean;
  change(patch: Partial<ViewState>): void;
}

/** What a view is drawn from. */
export interface Scene {
  readonly traced: TracedFunction;
  /** The chosen step. */
  readonly row: PipelineRow;
  /** Those that go with what is on show. */
  readonly remarks: readonly Remark[];
  /** Differs between functions and between documents. */
  readonly subject: string;
  readonly presenter: Presenter;
  readonly signal: AbortSignal;
}

export interface View {
  /** Of the class `view`. */
  readonly element: HTMLElement;
  /** Controls that a host may put in a bar of its own. */
  readonly tools?: HTMLElement;
  /**
   * It is called again when anything of the scene or the host changes that it read before its first `await`, and the
   * scene's signal is then aborted. It throws `NothingToShow` to have a sentence stand in its place.
   */
  show(scene: Scene): Promise<void> | void;
  /** Brings something that is lit into sight. */
  revealLit?(lit: Lit): void;
  /** In pixels: how wide it must be to show whole what it now has. An embed arranges its panes by this. */
  neededWidth?(): number;
  /** For a view with steps of its own, which a presentation's arrow keys then take. Says whether it had one more. */
  advance?(direction: number): boolean;
}

/** What the `index.ts` of a view's folder exports. */
export interface ViewModule {
  createView(host: ViewHost): View;
  /** Its style sheet, unless views.css has that. */
  style?: string;
}

export interface ViewRow {
  /** In a link's `view` and an embed's `show`, so it is for keeps. */
  name: string;
  alias?: string;
  title: string;
  /** Whether it shows the chosen step, and so needs the controls that choose one. */
  followsStep?: boolean;
  /** If not, the steps that it is about. Their remarks go with it. */
  steps?: readonly string[];
  /** Whether it shows a run, which an embed then starts by itself. */
  runs?: boolean;
  /** Its keys in the state's `choices`, which are an embed's attributes too. Each has its values, or none if any will do. */
  choices?: Readonly<Record<string, readonly string[]>>;
  /** In pixels: the least that an embed gives it beside another pane. */
  width?: number;
  hasNoTab?: boolean;
  load(): ViewModule | Promise<ViewModule>;
}

export class NothingToShow extends Error {}

/** A function of more instructions is drawn in a task of its own. */
const largeFunction = 3000;

/** Says what is lacking, with the compiler's reason. */
export function lacking({ trace }: TracedFunction, what: string): NothingToShow {
  const reason =
    trace.diagnostics.find(({ severity }) => severity === "error") ??
    trace.diagnostics.findLast(({ severity }) => severity === "note");
  return new NothingToShow(`${what}${reason ? `: ${reason.message}` : ""}.`);
}

/** The function after a step, and with `showsChanges` before it too. `absence` is what to say if it has no code there. */
export async function contentAfter(
  { traced, signal }: Scene,
  step: Step | undefined,
  showsChanges: boolean,
  absence = "There is no code to show",
): Promise<StepContent> {
  const content = step && (await traced.contentAt(step, showsChanges, signal));
  if (!content?.after.blocks.length) {
    const problem = step?.dump?.problem ?? (step?.dump && "the function is gone");
    throw problem ? new NothingToShow(`${absence}: ${problem}.`) : lacking(traced, absence);
  }
  if (content.step.instructions > largeFunction) {
    await breathe();
    signal.throwIfAborted();
  }
  return content;
}

/** The function at the chosen step, with what that changed. */
export function chosenContent(scene: Scene): Promise<StepContent> {
  const step = stepAt(scene.traced.rows, scene.row);
  return contentAfter(scene, step, step === scene.row.step);
}

export function choose(host: ViewHost, key: string, value: string): void {
  host.change({ choices: { ...host.state.choices, [key]: value } });
}
