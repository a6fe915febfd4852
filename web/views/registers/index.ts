/// <reference types="vite/client" />
import { allocatesRegisters, targetInfo } from "../../state/settings.js";
import { contentAfter, lacking, NothingToShow, type View, type ViewHost } from "../common/view.js";
import { RegistersView } from "./registers-view.js";

export { default as style } from "./registers.css?inline";

export function createView(host: ViewHost): View {
  const registers = new RegistersView((count) =>
    host.change({ settings: { ...host.state.settings, registers: count } }),
  );
  return {
    element: registers.element,
    revealLit: (lit) => registers.listing.revealLit(lit),
    async show(scene) {
      const { traced, presenter, signal } = scene;
      const target = targetInfo(host.catalog, traced.request.target);
      if (!allocatesRegisters(target)) {
        throw new NothingToShow(
          `On ${target.name} every register is virtual, and the GPU's driver allocates them. This view needs a CPU as the target.`,
        );
      }
      const absence = "The function did not reach the register allocator";
      const select = traced.stepNamed("select");
      const [legal, selected, { after: allocated, step }] = await Promise.all([
        select && traced.snapshot(select.index - 1, signal),
        select && traced.snapshot(select.index, signal),
        contentAfter(scene, traced.stepNamed("allocate"), false, absence),
      ]);
      if (!legal || !selected) {
        throw lacking(traced, absence);
      }
      const budget = traced.request.settings.registers;
      registers.show({ legal, selected, allocated, step, target, budget, presenter });
    },
  };
}
