/// <reference types="vite/client" />
// A kernel on the simulator, with no form: what stopped it or raced, and what its accesses cost.
import { element } from "../common/dom.js";
import { linkToPlace } from "../common/links.js";
import { NothingToShow, type View, type ViewHost } from "../common/view.js";
import trafficStyle from "../run/traffic.css?inline";
import { TrafficView } from "../run/traffic-view.js";
import launchStyle from "./launch.css?inline";

export const style = launchStyle + trafficStyle;

export function createView(host: ViewHost): View {
  const findings = element("div");
  const traffic = new TrafficView((warp) => host.change({ run: { ...host.state.run, warp } }));
  const properties = { className: "view launch", tabIndex: 0, role: "group", ariaLabel: "Launch" };
  return {
    element: element("div", properties, findings, traffic.element),
    show({ traced }) {
      const { launch, failure } = host.runner.last.value ?? {};
      if (!traced.definition?.isKernel) {
        throw new NothingToShow(`@${traced.trace.function} is no kernel, so it cannot be launched.`);
      }
      if (failure) {
        throw new NothingToShow(`The launch stopped: ${failure}.`);
      }
      if (launch) {
        const items = traced.newAmong(launch.diagnostics).map((finding) => {
          const { severity, line, message } = finding;
          const text = `${line ? ` line ${line}:` : ""} ${message}`;
          return linkToPlace(element("p", { className: severity }, element("b", {}, severity), text), finding);
        });
        findings.replaceChildren(...items);
        traffic.show(launch, host.state.run.warp);
      }
    },
  };
}
