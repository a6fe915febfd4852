// The dialog with the link, the command and the exported page, and the help dialog's buttons.
import { renderPipelinePage } from "passlens/render";
import { optionsFor } from "../state/settings.js";
import { encodeState } from "../state/share-link.js";
import type { TracedFunction } from "../steps/traced-function.js";
import { button, copyButton, download, element } from "../views/common/dom.js";
import { commandFor } from "./command.js";
import type { Context } from "./context.js";
import { type Documents, downloadRules } from "./documents.js";
import { byId, showHelp, work } from "./page.js";

/** Chromium opens no longer address. */
const longestLink = 2 << 20;
const longLink = 8000;

async function downloadPage(traced: TracedFunction, signal: AbortSignal): Promise<void> {
  const { request, trace } = traced;
  const page = await renderPipelinePage(request.source, trace, (step) => traced.snapshot(step, signal));
  download(`${trace.function}-${trace.target}.html`, page, "text/html");
}

export function setUpDialogs(documents: Documents, { controller, catalog, state }: Context): void {
  const { shown, current, isStale, hasWrongRules } = controller;
  const [link, command] = ["share-link", "share-command"].map((id) => byId<HTMLTextAreaElement>(id));
  const copyLink = copyButton("Copy link", () => link.value, { className: "primary", autofocus: true });
  byId("link-actions").prepend(copyLink);
  const saveRules = button("Download the rules", () => downloadRules(state));
  byId("command-actions").prepend(
    copyButton("Copy command", () => command.value),
    button("Download the IR", () => documents.downloadSource()),
    saveRules,
  );
  const savePage = button("Download the page", () =>
    work.start(async (signal) => current.value && (await downloadPage(current.value, signal))),
  );
  byId("page-actions").append(savePage);
  byId("share").onclick = () =>
    work.start(async () => {
      const fragment = await encodeState(documents.sharedState).catch(() => undefined);
      const fits = fragment !== undefined && fragment.length < longestLink;
      link.value = fits ? new URL(fragment, location.href).href : "";
      copyLink.disabled = !fits;
      const warning =
        link.value.length > longLink
          ? `It has ${link.value.length.toLocaleString("en")} characters, and some chat programs cut such links.`
          : "";
      byId("link-remark").textContent = fits
        ? warning
        : "This module is too large for a link. Send the file and the command.";
      const target = state.target || (shown.value?.request.target ?? "");
      const options = optionsFor(state.settings, catalog, target, state.rules);
      saveRules.hidden = !state.rules;
      command.value = commandFor(documents.fileName, {
        ...options,
        function: shown.value?.trace.function || undefined,
      });
      byId("command-remark").textContent = isStale.value
        ? `The ${hasWrongRules.value ? "rules have" : "IR has"} an error, which the command will report. The page shows the last valid text.`
        : "";
      savePage.disabled = !current.value?.trace.steps.length;
      byId<HTMLDialogElement>("sharing").showModal();
    });
  byId("show-help").onclick = showHelp;
  for (const recipe of byId("help").querySelectorAll(".recipe")) {
    const code = recipe.querySelector("code");
    const text = code?.textContent ?? "";
    // A line must not break after a flag's dash.
    code?.replaceChildren(...text.split(" ").flatMap((word) => [element("span", {}, word), " "]));
    recipe.append(copyButton("Copy", () => text));
  }
}
