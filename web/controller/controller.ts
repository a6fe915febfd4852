// Turns a host's state into a traced function and a chosen step. Each field of the state, and each thing derived from
// it, is a signal, so whatever reads one is run again when it changes, and no list says what depends on what.
import { batch, computed, signal } from "@preact/signals-core";
import type { Step } from "passlens";
import { chooseRow } from "../state/pipeline-rows.js";
import { readingOf } from "../state/reading.js";
import type { State } from "../state/state.js";
import type { StepSource } from "../steps/step-source.js";
import type { TracedFunction } from "../steps/traced-function.js";
import { traceFunction, type Wish } from "./trace-function.js";
import { pause, type Work } from "./work.js";

/** The least that a host's state has. */
export type CoreState = Wish & Pick<State, "step">;

/**
 * Once changes have outrun the compiler for this many milliseconds, each waits as long for a pause in them. Any other
 * change is compiled at once.
 */
const patience = 150;

const isAboutRules = /^in line \d+ of the rules,|^the option 'rules' /;

/** A copy of which each field is a signal. */
function reactive<Fields extends object>(initial: Fields): Fields {
  const properties = Object.entries(initial).map(([key, value]) => {
    const cell = signal(value);
    const set = (next: unknown) => {
      cell.value = next;
    };
    return [key, { enumerable: true, get: () => cell.value, set }];
  });
  return Object.defineProperties({} as Fields, Object.fromEntries(properties));
}

export class Controller<HostState extends CoreState = CoreState> {
  readonly state: Readonly<HostState>;
  readonly #documentNumber = signal(0);
  readonly #answer = signal<{ wish: Wish; latest: TracedFunction; shown: TracedFunction } | undefined>(undefined);
  readonly #activity = signal("");
  /** When the first change came that is not yet answered. */
  #waitingSince?: number;
  /** The last trace that had a function, which the next stays on if it can. */
  #lastFound?: TracedFunction;
  #step = "";

  /** What the state asks to be traced. It is another object for each document. */
  readonly #wish = computed(() => {
    const { rules, function: name, target, settings, needsFunction } = this.state;
    return {
      ...readingOf(this.state),
      rules,
      function: name,
      target,
      settings,
      needsFunction,
      document: this.#documentNumber.value,
    };
  });

  /** The outcome of the last compile, good or bad. */
  readonly latest = computed(() => this.#answer.value?.latest);
  /** What the views show: the latest, or while the text or the rules are broken, the last that were valid. */
  readonly shown = computed(() => this.#answer.value?.shown);
  readonly isStale = computed(() => this.shown.value !== this.latest.value);
  /** Whether the user's own rules are what stopped the last compile. */
  readonly hasWrongRules = computed(() => {
    const trace = this.latest.value?.trace;
    return Boolean(trace?.badOptions && trace.diagnostics.some(({ message }) => isAboutRules.test(message)));
  });
  /** Whether the latest is the outcome of the state as it is now. */
  readonly isAnswered = computed(() => this.#answer.value?.wish === this.#wish.value);
  /** What is shown, if the lines that it knows are still those of the state's text. */
  readonly current = computed(() => {
    const shown = this.shown.value;
    const { source, language } = this.state;
    return shown?.request.source === source && shown.request.language === language ? shown : undefined;
  });
  /** Differs between functions and between documents. */
  readonly subject = computed(() => `${this.#documentNumber.value} ${this.shown.value?.trace.function}`);
  /** What the compiler is doing, or nothing. */
  readonly activity = computed(() => this.#activity.value);

  /** The chosen one of the rows that are shown. A step of settings that are still being compiled waits for them. */
  readonly row = computed(() => {
    const shown = this.shown.value;
    if (shown?.request.settings === this.state.settings) {
      this.#step = this.state.step;
    }
    return shown && chooseRow(shown.rows, this.#step);
  });

  constructor(
    readonly stepSource: StepSource,
    readonly work: Work,
    initial: HostState,
  ) {
    this.state = reactive(initial);
    work.follow((signal) => this.#compile(this.#wish.value, this.shown.peek(), signal));
  }

  change(patch: Partial<HostState>): void {
    batch(() => Object.assign(this.state, patch));
  }

  /** Starts on a text that has nothing to do with the last. */
  open(state: HostState): void {
    batch(() => {
      this.#documentNumber.value++;
      this.#answer.value = this.#waitingSince = this.#lastFound = undefined;
      this.change(state);
    });
  }

  async #compile(wish: Wish, last: TracedFunction | undefined, signal: AbortSignal): Promise<void> {
    this.#waitingSince ??= performance.now();
    this.#activity.value = "Compiling";
    try {
      if (performance.now() - this.#waitingSince > patience) {
        await pause(signal, patience);
      }
      const latest = await this.#trace(wish, signal);
      const isBroken = latest.trace.status === "invalid" && latest.trace.steps.length === 0;
      const shown = isBroken && last?.trace.steps.length ? await this.#retrace(wish, last, signal) : latest;
      if (shown.trace.steps.length > 0) {
        await shown.prepare(last, signal);
      }
      signal.throwIfAborted();
      this.#lastFound = shown.definition ? shown : this.#lastFound;
      this.#answer.value = { wish, latest, shown };
    } finally {
      if (!signal.aborted) {
        this.#waitingSince = undefined;
        this.#activity.value = "";
      }
    }
  }

  /** The controls go on working on the last text and rules that were valid. */
  async #retrace(wish: Wish, last: TracedFunction, signal: AbortSignal): Promise<TracedFunction> {
    const { rules, settings, target, function: name } = last.request;
    const isSame =
      wish.settings === settings && [target, ""].includes(wish.target) && [name, ""].includes(wish.function);
    return isSame ? last : this.#trace({ ...wish, ...readingOf(last.request), rules }, signal);
  }

  #trace(wish: Wish, signal: AbortSignal): Promise<TracedFunction> {
    return traceFunction(this.stepSource, wish, this.#lastFound, signal, ({ index, name }: Step) => {
      this.#activity.value = `Compiling: step ${index}, ${name}`;
    });
  }
}
