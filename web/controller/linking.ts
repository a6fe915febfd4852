// Ties the lighting of a host's views, and its editor's lines, to what its controller shows.
import { signal } from "@preact/signals-core";
import type { Lit, Subject } from "../steps/subject.js";
import { Links } from "../views/common/links.js";
import type { EditorHost } from "../views/editor/source-editor.js";
import type { Controller } from "./controller.js";

export interface LinkedHost {
  /** In its editor. */
  light(lit: Lit | undefined): void;
  revealLine(line: number): void;
  /** Brings something that is lit into sight, in each view. */
  revealLit(lit: Lit): void;
}

export class Linking implements Pick<EditorHost, "onPoint" | "onSelect" | "originOf"> {
  readonly links: Links;
  readonly selection = signal<Subject | undefined>(undefined);
  readonly #controller: Controller;

  constructor(controller: Controller, root: HTMLElement, host: LinkedHost) {
    const { shown, current, isAnswered } = controller;
    this.#controller = controller;
    this.links = new Links(root, {
      kinOf: (pointed) => shown.value?.kinOf(pointed),
      onLight: (lit) => host.light(current.value && lit),
      onSelect: (selected, lit) => {
        const [line] = lit?.lines ?? [];
        if (line && current.value) {
          host.revealLine(line);
        }
        if (lit) {
          host.revealLit(lit);
        }
        this.selection.value = selected;
      },
    });
    // Serials and lines mean something else after a compile, so nothing stays lit past its start or its end.
    isAnswered.subscribe(() => this.links.select(undefined));
  }

  readonly onPoint = (line: number, column = 0) => this.links.point(this.#subjectAt(line, column));
  readonly onSelect = (line: number) => this.links.select(this.#subjectAt(line));
  readonly originOf = (line: number) => this.#controller.current.value?.originOf(line);

  #subjectAt(line: number, column = 0): Subject | undefined {
    if (line === 0 || !this.#controller.current.value) {
      return undefined;
    }
    return column > 0 ? { serial: 0, line: 0, at: { line, column } } : { serial: 0, line };
  }
}
