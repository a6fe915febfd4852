import { chosenContent, type View } from "../common/view.js";
import { ChangesView } from "./changes-view.js";

export function createView(): View {
  const changes = new ChangesView();
  return {
    element: changes.element,
    revealLit: (lit) => changes.listing.revealLit(lit),
    neededWidth: () => changes.listing.neededWidth,
    async show(scene) {
      const { traced, remarks, presenter } = scene;
      await changes.show(await chosenContent(scene), presenter, traced.originOf, remarks);
    },
  };
}
