/// <reference types="vite/client" />
import { allocatesRegisters, forOtherTargets } from "../../state/settings.js";
import { element } from "../common/dom.js";
import { announce } from "../common/links.js";
import { NothingToShow, type View, type ViewHost } from "../common/view.js";
import { drawFrame } from "./frame-view.js";

export { default as style } from "./frame.css?inline";

export function createView(host: ViewHost): View {
  const frames = element("div", { className: "frames", tabIndex: 0, role: "group", ariaLabel: "Stack frames" });
  return {
    element: element("div", { className: "view frame-view" }, frames),
    async show({ traced, signal }) {
      const { target: own, settings, language } = traced.request;
      const cpus = host.catalog.targets.filter(allocatesRegisters).map(({ name }): string => name);
      const others = host.isEmbedded ? host.state.targets : cpus;
      const targets = [...new Set([own, ...others])].filter((name) => cpus.includes(name));
      if (targets.length === 0 || language === "cuda" || traced.definition?.isKernel) {
        throw new NothingToShow("A GPU's driver lays out its frames. This view needs a function for a CPU.");
      }
      const columns = targets.map(async (target) => {
        const change = { target, settings: target === own ? settings : forOtherTargets(settings) };
        const { frames, diagnostics } = await traced.compileWith(
          { ...change, reports: { frames: true, mapLines: false } },
          signal,
        );
        const reason = diagnostics.find(({ severity }) => severity === "error")?.message;
        return drawFrame(target, frames?.[0] ?? `There is no frame to show${reason ? `: ${reason}` : ""}.`);
      });
      frames.replaceChildren(...(await Promise.all(columns)));
      announce(frames, "drawn");
    },
  };
}
