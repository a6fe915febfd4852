// The ready layouts. Each says which panes are put away, and whether all targets are shown.
import { batch, effect } from "@preact/signals-core";
import { suitsLanguage } from "../state/reading.js";
import { shownTargets } from "../views/assembly/index.js";
import { ChoiceBar } from "../views/common/choice-bar.js";
import type { Context } from "./context.js";
import { targetCount } from "./grid.js";
import { byId } from "./page.js";
import { arrangePanes, filling, type Pane, panes, putAway, setAside } from "./panes.js";

interface Layout {
  title: string;
  hidden: Pane[];
  showsAllTargets?: boolean;
}

const layouts: Layout[] = [
  { title: "Overview", hidden: [] },
  { title: "Source and assembly", hidden: ["pipeline", "inspector", "remarks"] },
  { title: "Passes", hidden: ["output"] },
  { title: "All targets", hidden: ["pipeline", "inspector", "remarks"], showsAllTargets: true },
];

export function setUpLayouts(context: Context): void {
  const { catalog, controller, state } = context;
  const allTargets = catalog.targets.map(({ name }) => name);
  const bar = new ChoiceBar(
    "Layout",
    layouts.map((layout) => [layout, layout.title] as const),
    ({ hidden, showsAllTargets, title }) =>
      batch(() => {
        // One who asks for the passes wants the pipeline, in a presentation too.
        setAside.value = title === "Passes" ? [] : setAside.value;
        arrangePanes(hidden);
        const hasAll = allTargets.every((name) => state.targets.includes(name));
        context.change(showsAllTargets ? { targets: allTargets } : hasAll ? { targets: [] } : {});
      }),
  );
  byId("layouts").append(bar.element);
  effect(() => {
    const request = controller.shown.value?.request;
    if (request) {
      targetCount.value = shownTargets(request, state.targets, catalog).length;
    }
  });
  effect(() => {
    const hasAll = allTargets.every((name) => state.targets.includes(name) || !suitsLanguage(name, state));
    const fits = ({ hidden, showsAllTargets }: Layout) =>
      panes.every((pane) => hidden.includes(pane) === putAway.value.includes(pane)) && (hasAll || !showsAllTargets);
    bar.press(filling.value ? undefined : layouts.findLast(fits));
  });
}
