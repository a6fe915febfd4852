/// <reference types="vite/client" />
import type { View, ViewHost } from "../common/view.js";
import { CompareView } from "./compare-view.js";
import { configurationOf } from "./configuration.js";

export { default as style } from "./compare.css?inline";

export function createView(host: ViewHost): View {
  const { catalog, state } = host;
  /** Those of what is on show, which are not the state's while those are broken. */
  let rules: string | undefined;
  const compare = new CompareView((isPinned) =>
    host.change({ pinned: isPinned ? { ...state.settings, rules } : null }),
  );
  return {
    element: compare.element,
    revealLit: (lit) => compare.listing.revealLit(lit),
    async show({ traced, presenter, signal }) {
      const { settings, target } = traced.request;
      const { pinned } = state;
      rules = traced.request.rules || undefined;
      const change = pinned && { settings: { ...pinned, syntax: settings.syntax }, rules: pinned.rules };
      const pinnedSide = change && {
        configuration: configurationOf(pinned, catalog, target, pinned.rules),
        result: await traced.compileWith(change, signal),
      };
      const now = { configuration: configurationOf(settings, catalog, target, rules), result: traced.trace };
      compare.show(pinnedSide ?? undefined, now, presenter);
    },
  };
}
