// The pane of assembly, with the menu of its targets and its syntax.
import { computed, effect, signal } from "@preact/signals-core";
import { suitsLanguage } from "../state/reading.js";
import { shownTargets } from "../views/assembly/index.js";
import { checkbox, element, labelled } from "../views/common/dom.js";
import { menu } from "../views/common/menu.js";
import type { ViewSlot } from "../views/common/view-slot.js";
import { viewNamed } from "../views/table.js";
import type { Context } from "./context.js";
import { hostView } from "./hosted-view.js";
import { byId } from "./page.js";

export class OutputPane {
  /** What the pane is waiting for, or nothing. */
  readonly activity = signal("");
  readonly slot: ViewSlot;
  readonly #context: Context;
  readonly #targets = computed(() => {
    const { controller, state, catalog } = this.#context;
    const request = controller.shown.value?.request;
    if (!request) {
      return [];
    }
    // A box keeps what was just chosen, while the result for the old target is still shown.
    const chosen = catalog.targets.find(({ name }) => name === state.target && suitsLanguage(name, request));
    return shownTargets({ ...request, target: chosen?.name ?? request.target }, state.targets, catalog);
  });

  constructor(context: Context) {
    const { catalog, state } = context;
    this.#context = context;
    const targets = catalog.targets.map(({ name }) => ({ name, box: checkbox(() => this.#toggle(name)) }));
    const directives = checkbox((showsDirectives) => context.change({ showsDirectives }));
    const att = checkbox((isAtt) =>
      context.change({ settings: { ...state.settings, syntax: isAtt ? "att" : "intel" } }),
    );
    const choices = [
      ...targets.map(({ name, box }) => labelled(name, box)),
      element("hr"),
      labelled("Directives", directives),
      labelled("AT&T syntax", att),
    ];
    byId("output-title").after(menu("Show", "Targets and syntax", ...choices));
    effect(() => {
      const shown = this.#targets.value;
      for (const { name, box } of targets) {
        box.checked = shown.includes(name);
        box.disabled = !suitsLanguage(name, state) || (box.checked && shown.length === 1);
      }
      directives.checked = state.showsDirectives;
      att.checked = state.settings.syntax === "att";
    });
    const onWait = (isWaiting: boolean) => {
      this.activity.value = isWaiting ? "Compiling for the other targets" : "";
    };
    this.slot = hostView(context, { pane: "output", view: () => viewNamed("asm"), onWait });
  }

  /** Hiding the traced target makes the next one the traced one. */
  #toggle(name: string): void {
    const [traced, ...others] = this.#targets.value;
    if (name === traced) {
      this.#context.change({ target: others[0], targets: others.slice(1) });
    } else {
      this.#context.change({
        targets: others.includes(name) ? others.filter((other) => other !== name) : [...others, name],
      });
    }
  }
}
