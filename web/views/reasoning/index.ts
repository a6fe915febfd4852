/// <reference types="vite/client" />
import { type PipelineRow, stepAt } from "../../state/pipeline-rows.js";
import { choose, lacking, type Scene, type View, type ViewHost } from "../common/view.js";
import { ReasoningView } from "./reasoning-view.js";
import { topics } from "./topics.js";

export { default as style } from "./reasoning.css?inline";

/** The chosen row if it is one of these passes, or else the first of them that did something. */
function rowWithEvents({ traced, row }: Scene, passes: readonly string[]): PipelineRow | undefined {
  const own = traced.rows.filter(({ name, step }) => step && passes.includes(name));
  return own.includes(row) ? row : (own.find(({ step }) => step?.changed) ?? own[0]);
}

export function createView(host: ViewHost): View {
  let last: Scene | undefined;
  const reasoning = new ReasoningView({
    takesWheel: !host.isEmbedded,
    onShape: (isListing) => choose(host, "drawn", isListing ? "listing" : "graph"),
    onTopic(analysis) {
      const { passes } = topics[analysis];
      const row = passes && last && rowWithEvents(last, passes);
      host.change({ choices: { ...host.state.choices, analysis }, ...(row && { step: row.key }) });
    },
  });
  return {
    element: reasoning.element,
    revealLit: (lit) => reasoning.revealLit(lit),
    neededWidth: () => reasoning.canvas.neededWidth,
    advance: (direction) => reasoning.advance(direction),
    async show(scene) {
      last = scene;
      const { traced, presenter, subject, signal } = scene;
      const { analysis = "", drawn } = host.state.choices ?? {};
      const topic = Object.hasOwn(topics, analysis) ? analysis : "liveness";
      const { passes } = topics[topic];
      const step = stepAt(traced.rows, scene.row);
      if (!step) {
        throw lacking(traced, "There is no code to show");
      }
      if (passes && (step !== scene.row.step || !passes.includes(step.name))) {
        const way = rowWithEvents(scene, passes) ? "Choose such a step" : "Add it to the pipeline";
        return reasoning.say(topic, `These are the events of ${passes.join(" or ")}. ${way}.`);
      }
      if (step.kind !== "ir") {
        return reasoning.say(topic, "The analyses are of IR. Choose a step before instructions are selected.");
      }
      const request = { ...traced.request, reports: { analysis: [topic] } };
      const [before, after] = await Promise.all([
        passes && traced.snapshot(step.index - 1, signal),
        traced.stepSource.snapshot(request, step.index, signal),
      ]);
      const facts = after?.analyses?.[0]?.facts;
      if (!after?.analyses || (passes && !facts)) {
        return reasoning.say(
          topic,
          after?.analyses ? `${step.name} has nothing to work on here.` : "This step cannot be analysed.",
        );
      }
      const { blocks } = before ?? after;
      traced.shownStep = before ? step.index - 1 : step.index;
      reasoning.show({
        topic,
        blocks,
        facts: facts ?? [],
        presenter,
        isListing: drawn === "listing",
        subject,
        step: scene.row.key,
      });
    },
  };
}
