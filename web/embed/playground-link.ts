// Where "Open in the playground" leads.
import { encodeState } from "../state/share-link.js";
import type { Request } from "../steps/step-source.js";
import { ownPlayground } from "./files.js";
import type { PaneName } from "./options.js";

/** Nothing if the embed knows of no playground. */
export function playgroundOf(host: HTMLElement): URL | undefined {
  const playground = host.getAttribute("playground") ?? ownPlayground();
  const url = playground ? new URL(playground, document.baseURI) : undefined;
  if (url && !/^https?:$/.test(url.protocol)) {
    throw new Error(`'playground' must be an http or https address, but it is '${playground}'`);
  }
  return url;
}

/** Nothing if the IR is too large for a link. */
export async function linkTo(playground: URL, request: Request, step: string, panes: readonly PaneName[]) {
  const { source, rules, function: name, settings, target } = request;
  const view = panes.includes("changes") && !panes.includes("cfg") ? "changes" : "graph";
  const state = { source, rules: rules || undefined, function: name, settings, target, step, view } as const;
  const fragment = await encodeState({ ...state, targets: [target] }).catch(() => undefined);
  return fragment && new URL(fragment, playground).href;
}
