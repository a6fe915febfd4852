// A place in a host that shows one view of the table at a time. It fetches and makes each when it is first wanted.
import { signal, untracked } from "@preact/signals-core";
import type { Lit } from "../../steps/subject.js";
import { button, element, notice } from "./dom.js";
import { NothingToShow, type Scene, type View, type ViewHost, type ViewModule, type ViewRow } from "./view.js";

const sheets = new Map<string, CSSStyleSheet>();

function adoptStyle(root: DocumentOrShadowRoot, style: string): void {
  const sheet = sheets.get(style) ?? new CSSStyleSheet();
  if (!sheets.has(style)) {
    sheet.replaceSync(style);
    sheets.set(style, sheet);
  }
  if (!root.adoptedStyleSheets.includes(sheet)) {
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  }
}

export class ViewSlot {
  readonly #notice = notice();
  readonly element = element("div", { className: "view slot" }, this.#notice);
  readonly #host: ViewHost;
  readonly #toolRoom?: HTMLElement;
  readonly #views = new Map<ViewRow, View>();
  /** Changes when a view has arrived, so that the job which asked for it runs again. */
  readonly #arrivals = signal(0);
  #current?: View;

  /** The views' tools go in `toolRoom`, or else above them. */
  constructor(host: ViewHost, toolRoom?: HTMLElement) {
    this.#host = host;
    this.#toolRoom = toolRoom;
  }

  get current(): View | undefined {
    return this.#current;
  }

  /** To be called by a job before its first `await`. The slot must be in its page by then. */
  async show(row: ViewRow, scene: Scene): Promise<void> {
    const arrivals = this.#arrivals.value;
    if (!this.#views.has(row)) {
      const loading = row.load();
      if (loading instanceof Promise) {
        const tryAgain = () => Object.assign(this.#arrivals, { value: arrivals + 1 });
        const loaded = await loading.catch(() => undefined);
        scene.signal.throwIfAborted();
        if (loaded) {
          this.#make(row, loaded);
          tryAgain();
        } else {
          this.say(`The view ${row.title} did not load. `, button("Try again", tryAgain, { className: "link" }));
        }
        return;
      }
      this.#make(row, loading);
    }
    const view = this.#views.get(row);
    try {
      if (view !== this.#current) {
        this.#display(view);
      }
      await view?.show(scene);
    } catch (error) {
      if (!(error instanceof NothingToShow)) {
        throw error;
      }
      scene.signal.throwIfAborted();
      this.say(error.message);
    }
  }

  /** Shows a sentence in place of any view. */
  say(...parts: (string | Node)[]): void {
    this.#notice.replaceChildren(...parts);
    this.#display(undefined);
  }

  revealLit(lit: Lit): void {
    this.#current?.revealLit?.(lit);
  }

  #make(row: ViewRow, { createView, style }: ViewModule): void {
    const view = untracked(() => createView(this.#host));
    if (style) {
      adoptStyle(this.element.getRootNode() as Document | ShadowRoot, style);
    }
    if (view.tools) {
      (this.#toolRoom ?? view.element).prepend(view.tools);
    }
    view.element.hidden = true;
    this.element.append(view.element);
    this.#views.set(row, view);
  }

  #display(current: View | undefined): void {
    this.#current = current;
    this.#notice.hidden = current !== undefined;
    for (const view of this.#views.values()) {
      view.element.hidden = view !== current;
    }
  }
}
