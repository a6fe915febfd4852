/// <reference types="vite/client" />
// <passlens-view>. Its attributes are its state: the controls set them, and each change draws it anew. Until it is
// live it shows its children, which a Markdown plugin fills with a static picture of the same.
import type { Diagnostic } from "passlens";
import { codeStyle, paletteProperties, palettes } from "passlens/render";
import { Client } from "../../wasm/api/client.js";
import { loadCatalog, Session } from "../controller/session.js";
import { type Catalog, targetInfo } from "../state/settings.js";
import { encodeState } from "../state/share-link.js";
import type { TracedFunction } from "../steps/traced-function.js";
import { element } from "../views/common/dom.js";
import views from "../views/views.css?inline";
import { inlineSource, readSource } from "./content.js";
import { editKeyOf, keepEdit, keptEdit } from "./edits.js";
import embed from "./embed.css?inline";
import { files, ownPlayground, startWorker } from "./files.js";
import { type Options, optionNames, type Plan, planFor, readOptions, rowsFor } from "./options.js";
import { Panel } from "./panel.js";
import { ThemeProbe } from "./theme.js";
import type { PasslensResult } from "./types.js";

const reflected = [...optionNames, "src", "playground"];
const client = new Client(() => startWorker(files.worker, files.wasm));
let catalogLoading: Promise<Catalog> | undefined;
let sheet: CSSStyleSheet | undefined;
let embedCount = 0;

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

function failure(diagnostics: Diagnostic[], status: PasslensResult["status"] = "invalid"): PasslensResult {
  return { status, diagnostics, function: "", target: "", step: "", steps: [], assembly: "" };
}

/** A server that renders a page may import this, and has no elements. */
const Base = globalThis.HTMLElement ?? Object;

export class PasslensView extends Base {
  static readonly observedAttributes = [...reflected, "source"];

  static {
    for (const name of reflected) {
      Object.defineProperty(PasslensView.prototype, name, {
        get() {
          return this.getAttribute(name);
        },
        set(value) {
          (value ?? null) === null ? this.removeAttribute(name) : this.setAttribute(name, value);
        },
      });
    }
  }

  readonly #session = new Session(client, `embed ${++embedCount}`);
  readonly #probe = new ThemeProbe(() => this.#applyTheme());
  readonly #slot = element("slot");
  readonly #frame = element("div", { className: "embed", hidden: true });
  readonly #sight = new IntersectionObserver((entries) => this.#onSight(entries), { rootMargin: "200px" });
  #panel?: Panel;
  #reading?: Promise<string>;
  #original?: string;
  #edited?: string;
  /** Under which the edit is kept, from when the original has been read. */
  #editKey?: string;
  #compiled?: { key: string; traced: TracedFunction };
  #result?: PasslensResult;
  #work?: Promise<PasslensResult | undefined>;
  #turn = 0;

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sharedSheet()];
    root.append(this.#probe.element, this.#slot, this.#frame);
    new MutationObserver(() => this.matches("[source], [src]") || this.#forgetSource()).observe(this, {
      childList: true,
      characterData: true,
      subtree: true,
    });
  }

  get source(): string {
    return this.#edited ?? this.#original ?? (this.matches("[src]:not([source])") ? "" : inlineSource(this));
  }

  set source(text: string) {
    this.setAttribute("source", text);
  }

  get result(): PasslensResult | undefined {
    return this.#result;
  }

  async load(): Promise<PasslensResult> {
    this.#start();
    for (;;) {
      const work = this.#work;
      const result = await work;
      if (result && work === this.#work) {
        return result;
      }
    }
  }

  connectedCallback(): void {
    // A property that was set before the script came hides the class's own.
    for (const name of PasslensView.observedAttributes.filter((name) => Object.hasOwn(this, name))) {
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.#sight.observe(this);
    this.#probe.watch();
  }

  disconnectedCallback(): void {
    this.#sight.disconnect();
    this.#probe.stop();
    this.#panel?.source.closeEditor();
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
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

  #onSight(entries: IntersectionObserverEntry[]): void {
    if (entries.some(({ isIntersecting }) => isIntersecting)) {
      this.#applyTheme();
      this.#start();
    }
  }

  #applyTheme(): void {
    const given = this.getAttribute("theme");
    const theme = given === "light" || given === "dark" ? given : this.#probe.themeAround(this);
    this.#frame.dataset.theme = theme;
    this.#panel?.source.setTheme(theme);
  }

  #forgetSource(): void {
    this.#reading = this.#original = this.#edited = this.#editKey = undefined;
    this.#session.forget();
    this.#update();
  }

  #keepEdit(): void {
    const [source, name] = [this.#edited, this.#compiled?.traced.trace.function ?? ""];
    if (this.#editKey) {
      keepEdit(this.#editKey, source === undefined ? undefined : { source, function: name });
    }
  }

  /** Says whether there was one. */
  #restoreEdit(): boolean {
    this.#editKey = editKeyOf(this);
    const edit = keptEdit(this.#editKey);
    if (edit) {
      this.#edited = edit.source;
      this.#session.forget(edit.function);
      this.#announce("change", { name: "source", value: edit.source });
    }
    return edit !== undefined;
  }

  #announce(name: string, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(`passlens-${name}`, { detail, bubbles: true, composed: true }));
  }

  #start(): void {
    if (this.#panel) {
      return;
    }
    const change = (name: string, value: string) => {
      this.setAttribute(name, value);
      this.#announce("change", { name, value });
    };
    const edit = (text?: string) => {
      this.#edited = text;
      this.#keepEdit();
      this.#update();
      this.#announce("change", { name: "source", value: this.source });
    };
    this.#panel = new Panel({
      onEdit: edit,
      onReset: () => edit(),
      onStep: (key) => change("step", key),
      onToggle: (name, isOn) => {
        const others = (this.getAttribute("off") ?? "").split(/[\s,]+/).filter((other) => other && other !== name);
        change("off", [...others, ...(isOn ? [] : [name])].join(" "));
      },
    });
    this.#frame.append(this.#panel.element);
    this.#update();
  }

  #update(): void {
    const panel = this.#panel;
    if (!panel) {
      return;
    }
    const turn = ++this.#turn;
    const isLatest = () => turn === this.#turn;
    const finish = (result: PasslensResult | undefined) => {
      if (!result || !isLatest()) {
        return undefined;
      }
      panel.showProblems(result.diagnostics, result.steps.length === 0);
      this.#applyTheme();
      this.#frame.hidden = false;
      this.#frame.ariaBusy = "false";
      this.#result = result;
      this.#announce("result", result);
      return result;
    };
    this.#frame.ariaBusy = "true";
    // Attributes that are set together are drawn once.
    this.#work = Promise.resolve()
      .then(() => (isLatest() ? this.#draw(panel, isLatest) : undefined))
      .catch(({ message }) => failure([{ severity: "error", message, line: 0, column: 0 }]))
      .then(finish);
  }

  /** Gives nothing if a later call takes over. */
  async #draw(panel: Panel, isLatest: () => boolean): Promise<PasslensResult | undefined> {
    const options = readOptions((name) => this.getAttribute(name));
    this.#reading ??= readSource(this);
    const [original, catalog] = await Promise.all([this.#reading, sharedCatalog()]);
    if (!isLatest()) {
      return undefined;
    }
    this.#original = original;
    if (!this.#editKey && this.#restoreEdit()) {
      // Whatever is wrong with the edit, it must be there to mend or reset.
      this.#showSource(panel, options);
    }
    const { source } = this;
    const plan = planFor(options, catalog, source);
    // A reader may rename the function, but an author must name one that exists.
    const needsFunction = this.#edited === undefined;
    const key = JSON.stringify([source, plan.compileOptions]);
    const traced =
      key === this.#compiled?.key
        ? this.#compiled.traced
        : await this.#session.trace(source, plan.compileOptions, { needsFunction });
    if (!traced || !isLatest()) {
      return undefined;
    }
    this.#compiled = { key, traced };
    if (this.#edited !== undefined) {
      this.#keepEdit();
    }
    const { status, diagnostics, steps, function: name, output } = traced.trace;
    const { rows, row } = rowsFor(options, plan, catalog, traced.trace, this.#edited !== undefined);
    const link = await this.#linkTo(options, plan, name, row.key);
    if (!isLatest()) {
      return undefined;
    }
    Object.assign(panel.link, { href: link ?? "", hidden: !link });
    this.#showSource(panel, options);
    if (steps.length === 0) {
      return failure(diagnostics, status);
    }
    await panel.show({ traced, target: targetInfo(catalog, plan.target), rows, row }, options, isLatest);
    const keys = rows.map((row) => row.key);
    return { status, diagnostics, function: name, target: plan.target, step: row.key, steps: keys, assembly: output };
  }

  #showSource(panel: Panel, options: Options): void {
    panel.arrange(options);
    panel.source.show(this.source, this.source !== this.#original);
    this.#applyTheme();
    this.#slot.hidden = true;
    this.#frame.hidden = false;
  }

  async #linkTo({ show }: Options, { settings, target }: Plan, name: string, step: string) {
    const playground = this.getAttribute("playground") ?? ownPlayground();
    if (!playground) {
      return undefined;
    }
    const url = new URL(playground, document.baseURI);
    if (!/^https?:$/.test(url.protocol)) {
      throw new Error(`'playground' must be an http or https address, but it is '${playground}'`);
    }
    const view = show.includes("changes") && !show.includes("cfg") ? "changes" : "graph";
    const state = { source: this.source, function: name, settings, target, step, view } as const;
    // IR that is too large for a link is shown without one.
    const fragment = await encodeState({ ...state, targets: [target] }).catch(() => undefined);
    return fragment && new URL(fragment, url).href;
  }
}
