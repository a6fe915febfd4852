// Where "Open in the playground" leads.

import { encodeState } from "../state/link-writer.js";
import { isInC } from "../state/reading.js";
import type { Request } from "../steps/step-source.js";
import type { ViewState } from "../views/common/view.js";
import { ownPlayground } from "./files.js";
import type { Options } from "./options.js";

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
export async function linkTo(playground: URL, request: Request, viewed: ViewState, { views }: Options) {
  const { source, rules, function: name, settings, target } = request;
  const { step, targets, choices, run, pinned } = viewed;
  const view = views.find(({ hasNoTab }) => !hasNoTab)?.name ?? (run.isOn ? "run" : "graph");
  const state = { source, rules: rules || undefined, function: name, settings, target, targets, step, view, choices };
  const compared = views.some(({ name }) => name === "compare") && { pinned };
  const { language, files, includeDirectory = [], define = [] } = request;
  const fileName = language === "c" ? "input.c" : "input.cu";
  const reading = isInC(request) && {
    language,
    fileName,
    files,
    includeDirectory: [...includeDirectory],
    define: [...define],
  };
  const fragment = await encodeState({ ...state, ...reading, ...compared, run }).catch(() => undefined);
  return fragment && new URL(fragment, playground).href;
}
