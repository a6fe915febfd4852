import { contentAfter, type View, type ViewHost } from "../common/view.js";
import { LegalizerView } from "./legalizer-view.js";

export function createView(host: ViewHost): View {
  const legalizer = new LegalizerView({ takesWheel: !host.isEmbedded });
  return {
    element: legalizer.element,
    revealLit: (lit) => legalizer.canvas.revealLit(lit),
    neededWidth: () => legalizer.canvas.neededWidth,
    advance: (direction) => legalizer.advance(direction),
    async show(scene) {
      const { traced, presenter, subject } = scene;
      const absence = "The function did not reach the legalizer";
      const content = await contentAfter(scene, traced.stepNamed("legalize"), true, absence);
      legalizer.show(content, presenter, traced.request.target, subject);
    },
  };
}
