// The pane that looks into the chosen step, through one view at a time.
import { computed, effect } from "@preact/signals-core";
import { neighbourOf, type PipelineRow, titleOfInput } from "../state/pipeline-rows.js";
import { checkbox, countOf, element, labelled, setText } from "../views/common/dom.js";
import type { ViewSlot } from "../views/common/view-slot.js";
import { viewNamed, viewTable } from "../views/table.js";
import type { Context } from "./context.js";
import { hostView } from "./hosted-view.js";
import { byId } from "./page.js";
import { isInSight } from "./panes.js";
import { Tabs } from "./tabs.js";

const arrows = { "previous-step": -1, "next-step": 1 };

function describe(row: PipelineRow): void {
  const { name, help, step, isOn, kind } = row;
  const size = step && `${countOf(step.instructions, "instruction")}, ${countOf(step.blocks, "block")}`;
  const outcome = isOn === false ? "turned off" : !step ? "not reached" : step.changed ? size : "no change";
  const [start, title] = kind === "input" ? ["", titleOfInput(row)] : ["After ", name];
  if (byId("step-title").textContent !== start + title) {
    byId("step-title").replaceChildren(start, element("b", {}, title));
  }
  setText(byId("step-summary"), `${outcome}`);
  setText(byId("step-help"), help);
  byId("step-help").title = help;
}

export class Inspector {
  readonly slot: ViewSlot;
  readonly #context: Context;

  constructor(context: Context) {
    const { state, controller } = context;
    this.#context = context;
    const tidy = checkbox((isTidy) => context.change({ isTidy }));
    const tabs = new Tabs(
      viewTable.filter(({ hasNoTab }) => !hasNoTab),
      (view) => context.change({ view }),
      Object.assign(labelled("Tidy", tidy), { title: "Hide attributes and metadata, and demangle names" }),
    );
    byId("views").prepend(tabs.element);
    for (const [id, direction] of Object.entries(arrows)) {
      byId(id).onclick = () => this.#step(direction);
    }
    effect(() => {
      tabs.press(viewNamed(state.view).name);
      tidy.checked = state.isTidy;
    });
    // A log has fewer tabs.
    computed(() => controller.shown.value?.isLogged ?? false).subscribe(() => tabs.fit());
    effect(() => {
      const [traced, row] = [controller.shown.value, controller.row.value];
      if (traced && row) {
        byId("step-bar").hidden = !viewNamed(state.view).followsStep || traced.trace.steps.length === 0;
        describe(row);
        for (const [id, direction] of Object.entries(arrows)) {
          byId(id).ariaDisabled = String(!neighbourOf(traced.rows, row.key, direction));
        }
      }
    });
    this.slot = hostView(context, { pane: "inspector", view: () => viewNamed(state.view) });
    this.slot.say("Compiling…");
  }

  /** Goes through the view's own steps if it has any, and else through the pipeline's. */
  advance(direction: number): void {
    const view = isInSight("inspector") ? this.slot.current : undefined;
    if (!view?.advance?.(direction) && (!view || viewNamed(this.#context.state.view).followsStep)) {
      this.#step(direction);
    }
  }

  #step(direction: number): void {
    const { shown, row } = this.#context.controller;
    const next = shown.value && row.value && neighbourOf(shown.value.rows, row.value.key, direction);
    if (next) {
      this.#context.change({ step: next.key });
    }
  }
}
