import { choose, chosenContent, type View, type ViewHost } from "../common/view.js";
import { GraphView } from "./graph-view.js";

export function createView(host: ViewHost): View {
  const graph = new GraphView({
    takesWheel: !host.isEmbedded,
    hasTools: !host.isEmbedded,
    onShape: (isTree) => choose(host, "graph", isTree ? "dominators" : "flow"),
  });
  return {
    element: graph.element,
    revealLit: (lit) => graph.canvas.revealLit(lit),
    neededWidth: () => graph.canvas.neededWidth,
    async show(scene) {
      const { remarks, presenter, subject } = scene;
      const [shape, countsAt] = [host.state.choices?.graph, host.runner.blockCounts.value];
      // An embed offers both kinds only if its author has named one.
      graph.offerShapes(!host.isEmbedded || shape !== undefined);
      const content = await chosenContent(scene);
      const counts = countsAt?.(content.step.index);
      await graph.show({ ...content, presenter, counts, remarks, isTree: shape === "dominators" }, subject);
    },
  };
}
