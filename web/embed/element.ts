/// <reference types="vite/client" />
// <passlens-view>. Its attributes are its state: the controls set them, and each change draws it anew. Until it is
// live it shows its children, which a Markdown plugin fills with a static picture of the same.
import { batch, signal } from "@preact/signals-core";
import { codeStyle, paletteProperties, palettes } from "passlens/render";
import { Client } from "../../wasm/api/client.js";
import { Controller, type CoreState } from "../controller/controller.js";
import { Work } from "../controller/work.js";
import { isInC } from "../state/reading.js";
import type { Catalog } from "../state/settings.js";
import { CompilerSource, loadCatalog } from "../steps/compiler-source.js";
import { Runner } from "../steps/runner.js";
import { element } from "../views/common/dom.js";
import type { ViewState } from "../views/common/view.js";
import views from "../views/views.css?inline";
import { inlineSource, readSource } from "./content.js";
import { type Edit, editKeyOf, keepEdit, keptEdit } from "./edits.js";
import embed from "./embed.css?inline";
import { files, startWorker } from "./files.js";
import { fetchHeaders } from "./headers.js";
import { checkNames, type Options, optionAttributes, readOptions } from "./options.js";
import { isLoadingFailure, Panel } from "./panel.js";
import { linkTo, playgroundOf } from "./playground-link.js";
import { ThemeProbe } from "./theme.js";
import type { PasslensResult } from "./types.js";
import { ReadersChanges } from "./view-state.js";

type EmbedController = Controller<CoreState & ViewState>;

/** A change to any other attribute is the author's, and takes back what the reader has changed in the views. */
const passingAttributes = ["step", "off", "theme", "height"];

/** Each property, with the attribute that it reflects. */
const reflected = new Map([...optionAttributes, ["src", "src"], ["playground", "playground"]]);
const { wasm, frontEndWasm } = files;
const client = new Client(() => startWorker(files.worker, JSON.stringify({ wasm, frontEndWasm })));
let catalogLoading: Promise<Catalog> | undefined;
let sheet: CSSStyleSheet | undefined;

function sharedCatalog(): Promise<Catalog> {
  catalogLoading ??= loadCatalog(client).catch((error) => {
    catalogLoading = undefined;
    throw new Error(`the compiler did not load: ${error.message}`);
  });
  return catalogLoading;
}

function sharedSheet(): CSSStyleSheet {
  if (!sheet) {
    const themes = Object.entries(palettes).map(
      ([name, palette]) => `[data-theme=${name}]{color-scheme:${name};${paletteProperties(palette)}}`,
    );
    sheet = new CSSStyleSheet();
    sheet.replaceSync([codeStyle, views, embed, ...themes].join("\n"));
  }
  return sheet;
}

/** The fields that differ from the last state's, so that nothing is compiled again for a value that is only a copy. */
function differences<State extends object>(state: State, last: State): Partial<State> {
  const differs = ([key, value]: [string, unknown]) => {
    const old = last[key as keyof State];
    return value !== old && (typeof value !== "object" || JSON.stringify(value) !== JSON.stringify(old));
  };
  return Object.fromEntries(Object.entries(state).filter(differs)) as Partial<State>;
}

/** `mistake` is what kept the embed from asking the compiler, or from showing its answer. */
function resultOf(controller: Controller | undefined, mistake: string | undefined): PasslensResult {
  const [traced, row] = [controller?.latest.value, controller?.row.value];
  const nothing = { function: "", target: "", step: "", steps: [], assembly: "" };
  if (mistake !== undefined || !traced || !row) {
    return {
      ...nothing,
      status: "invalid",
      diagnostics: [{ severity: "error", message: `${mistake}`, line: 0, column: 0 }],
    };
  }
  const { status, diagnostics, function: name, output: assembly } = traced.trace;
  const steps = traced.rows.map(({ key }) => key);
  const found = { function: name, target: traced.request.target, step: row.key, steps, assembly };
  return { status, diagnostics, ...(traced.trace.steps.length > 0 ? found : nothing) };
}

/** A server that renders a page may import this, and has no elements. */
const Base = globalThis.HTMLElement ?? Object;

export class PasslensView extends Base {
  static readonly observedAttributes = [...reflected.values(), "source"];

  static {
    for (const [property, name] of reflected) {
      Object.defineProperty(PasslensView.prototype, property, {
        get() {
          return this.getAttribute(name);
        },
        set(value) {
          (value ?? null) === null ? this.removeAttribute(name) : this.setAttribute(name, value);
        },
      });
    }
  }

  readonly #work = new Work({
    onBusy: (isBusy) => (isBusy ? this.#frame.setAttribute("aria-busy", "true") : this.#finish()),
    onFailure: ({ message }) => {
      this.#mistake = message;
    },
  });
  /** What the attributes say, from when the controller has been told until they change. */
  readonly #options = signal<Options | undefined>(undefined);
  readonly #awaitingResult: ((result: PasslensResult) => void)[] = [];
  readonly #probe = new ThemeProbe(() => this.#applyTheme());
  readonly #slot = element("slot");
  readonly #frame = element("div", { className: "embed", hidden: true });
  readonly #loading = element("div", { className: "loading", role: "status", hidden: true }, "Loading the compiler…");
  readonly #changes = new ReadersChanges();
  readonly #onOnline = () => this.#hasFailedToLoad && this.#retry();
  readonly #sight = new IntersectionObserver((entries) => this.#onSight(entries), { rootMargin: "200px" });
  #panel?: Panel;
  #reading?: Promise<string>;
  #original?: string;
  /** Those of the original text, and the folders that they were looked for in. */
  #headers?: { folders: string; files: Promise<Record<string, string>> };
  #edit?: Edit;
  /** Under which the edit is kept, from when the original has been read. */
  #editKey?: string;
  #isNewText = true;
  #controller?: EmbedController;
  #abortUpdate?: () => void;
  #mistake?: string;
  #result?: PasslensResult;

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sharedSheet()];
    root.append(this.#probe.element, this.#loading, this.#slot, this.#frame);
    new MutationObserver(() => this.matches("[source], [src]") || this.#forgetSource()).observe(this, {
      childList: true,
      characterData: true,
      subtree: true,
    });
  }

  get source(): string {
    return this.#edit?.source ?? this.#original ?? (this.matches("[src]:not([source])") ? "" : inlineSource(this));
  }

  set source(text: string) {
    this.setAttribute("source", text);
  }

  get result(): PasslensResult | undefined {
    return this.#result;
  }

  load(): Promise<PasslensResult> {
    this.#hasFailedToLoad ? this.#retry() : this.#start();
    const result = this.#work.isBusy ? undefined : this.#result;
    return new Promise((resolve) => (result ? resolve(result) : this.#awaitingResult.push(resolve)));
  }

  connectedCallback(): void {
    // A property that was set before the script came hides the class's own.
    for (const name of [...reflected.keys(), "source"].filter((name) => Object.hasOwn(this, name))) {
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.#sight.observe(this);
    this.#probe.watch();
    addEventListener("online", this.#onOnline);
  }

  disconnectedCallback(): void {
    this.#sight.disconnect();
    this.#probe.stop();
    removeEventListener("online", this.#onOnline);
    this.#panel?.source.closeEditor();
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (!passingAttributes.includes(name)) {
      this.#changes.clear();
    }
    if (name === "source" || name === "src") {
      // A script that sets the same IR again means to be rid of the edit.
      if (old === value && this.#editKey) {
        keepEdit(this.#editKey, undefined);
      }
      this.#forgetSource();
    } else if (old !== value) {
      this.#update();
    }
  }

  get #hasFailedToLoad(): boolean {
    return !this.#work.isBusy && (this.#result?.diagnostics.some(isLoadingFailure) ?? false);
  }

  #retry(): void {
    this.#reading = this.#headers = undefined;
    this.#isNewText = true;
    this.#loading.hidden = false;
    this.#update();
  }

  /** The attribute says so too, and the page hears of it. */
  #changeAsReader(name: string, value: string): void {
    this.setAttribute(name, value);
    this.#announce("change", { name, value });
  }

  #onSight(entries: IntersectionObserverEntry[]): void {
    if (entries.some(({ isIntersecting }) => isIntersecting)) {
      this.#applyTheme();
      this.#start();
    }
  }

  #applyTheme(): void {
    const given = this.getAttribute("theme");
    const theme = given === "light" || given === "dark" ? given : this.#probe.themeAround(this);
    this.#frame.dataset.theme = this.#loading.dataset.theme = theme;
    this.#panel?.source.setTheme(theme);
  }

  #forgetSource(): void {
    this.#reading = this.#headers = this.#original = this.#edit = this.#editKey = undefined;
    this.#isNewText = true;
    this.#update();
  }

  /** With the function that is on show. */
  #keepEdit(): void {
    const name = this.#controller?.shown.peek()?.trace.function;
    if (this.#editKey) {
      keepEdit(this.#editKey, this.#edit && { ...this.#edit, function: name || this.#edit.function });
    }
  }

  #announce(name: string, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(`passlens-${name}`, { detail, bubbles: true, composed: true }));
  }

  #start(): void {
    if (this.#panel) {
      return;
    }
    const edit = (text?: string) => {
      this.#edit = text === undefined ? undefined : { function: "", ...this.#edit, source: text };
      this.#keepEdit();
      this.#update();
      this.#announce("change", { name: "source", value: this.source });
    };
    this.#panel = new Panel({
      onEdit: edit,
      onReset: () => edit(),
      onRetry: () => this.#retry(),
      onStep: (key) => this.#changeAsReader("step", key),
      onToggle: (name, isOn) => {
        const others = (this.getAttribute("off") ?? "").split(/[\s,]+/).filter((other) => other && other !== name);
        this.#changeAsReader("off", [...others, ...(isOn ? [] : [name])].join(" "));
      },
    });
    this.#loading.hidden = false;
    this.#applyTheme();
    this.#frame.append(this.#panel.element);
    this.#update();
  }

  #update(): void {
    const panel = this.#panel;
    if (panel) {
      this.#abortUpdate?.();
      this.#abortUpdate = this.#work.start((signal) => this.#tellController(panel, signal));
    }
  }

  async #tellController(panel: Panel, signal: AbortSignal): Promise<void> {
    this.#options.value = this.#mistake = undefined;
    // Attributes that are set together are read once.
    await Promise.resolve();
    signal.throwIfAborted();
    const options = readOptions((name) => this.getAttribute(name));
    this.#reading ??= readSource(this);
    const [original, catalog] = await Promise.all([this.#reading, sharedCatalog()]);
    signal.throwIfAborted();
    const headers = isInC(options) ? await this.#headersOf(original, options) : {};
    signal.throwIfAborted();
    this.#original = original;
    if (!this.#editKey) {
      this.#restoreEdit(panel, options);
      signal.throwIfAborted();
    }
    const state = {
      ...this.#changes.stateFor(options, catalog),
      source: this.source,
      files: headers,
      function: options.function || (this.#edit?.function ?? ""),
      // A reader may rename the function, but an author must name one that exists.
      needsFunction: !this.#edit,
    };
    batch(() => {
      if (!this.#controller) {
        this.#connect(new Controller(new CompilerSource(client, catalog), this.#work, state), panel);
      } else if (this.#isNewText) {
        this.#controller.open(state);
      } else {
        this.#controller.change(differences<CoreState & ViewState>(state, this.#controller.state));
      }
      this.#isNewText = false;
      this.#options.value = options;
    });
  }

  #connect(controller: EmbedController, panel: Panel): void {
    const { state, shown, stepSource } = controller;
    const runner = new Runner(client, shown);
    const change = ({ step, ...rest }: Partial<ViewState>) => {
      this.#changes.add(rest, state);
      step === undefined ? this.#update() : this.#changeAsReader("step", step);
    };
    this.#controller = controller;
    panel.connect(controller, { catalog: stepSource.catalog, state, runner, isEmbedded: true, change });
    this.#work.follow((signal) => this.#draw(controller, panel, signal));
    this.#work.follow((signal) => runner.run(state.run, signal));
  }

  #headersOf(original: string, { includeDirectory }: Options): Promise<Record<string, string>> {
    const folders = includeDirectory.join(" ");
    if (this.#headers?.folders !== folders) {
      const base = new URL(this.getAttribute("src") ?? "", document.baseURI);
      this.#headers = { folders, files: fetchHeaders(original, includeDirectory, base) };
    }
    return this.#headers.files;
  }

  #restoreEdit(panel: Panel, options: Options): void {
    this.#editKey = editKeyOf(this);
    this.#edit = keptEdit(this.#editKey);
    if (this.#edit) {
      // Whatever is wrong with the edit, it must be there to mend or reset.
      this.#showSource(panel, options);
      this.#announce("change", { name: "source", value: this.#edit.source });
    }
  }

  async #draw(controller: EmbedController, panel: Panel, signal: AbortSignal) {
    const { isAnswered, shown, row, subject, stepSource, state } = controller;
    const [options, traced, chosen] = [this.#options.value, shown.value, row.value];
    if (!options || !isAnswered.value || !traced || !chosen) {
      return;
    }
    const hasSteps = traced.trace.steps.length > 0;
    const playground = playgroundOf(this);
    if (this.#edit) {
      this.#keepEdit();
    } else if (hasSteps) {
      checkNames(options, traced.rows, stepSource.catalog);
    }
    this.#showSource(panel, options);
    const request = { ...traced.request, source: this.source };
    const [link] = await Promise.all([
      playground && linkTo(playground, request, { ...state, step: chosen.key }, options),
      hasSteps && panel.show(traced, chosen, subject.value, options, signal),
    ]);
    signal.throwIfAborted();
    Object.assign(panel.bar.link, { href: link ?? "", hidden: !link });
  }

  #finish(): void {
    const result = resultOf(this.#controller, this.#mistake);
    this.#panel?.showProblems(result.diagnostics, result.steps.length === 0);
    this.#applyTheme();
    this.#frame.hidden = false;
    this.#loading.hidden = true;
    this.#frame.ariaBusy = "false";
    this.#result = result;
    this.#announce("result", result);
    // A listener may have changed an attribute.
    for (const resolve of this.#work.isBusy ? [] : this.#awaitingResult.splice(0)) {
      resolve(result);
    }
  }

  #showSource(panel: Panel, options: Options): void {
    panel.arrange(options);
    panel.source.show(this.source, options.language, this.source !== this.#original);
    this.#applyTheme();
    this.#slot.hidden = true;
    this.#frame.hidden = false;
  }
}
