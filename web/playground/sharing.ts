// The dialog with the link, the command and the exported page.
import { renderPipelinePage } from "passlens/render";
import { encodeState } from "../state/link-writer.js";
import { isInC, suitsLanguage } from "../state/reading.js";
import { optionsFor } from "../state/settings.js";
import type { TracedFunction } from "../steps/traced-function.js";
import { button, copyButton, download } from "../views/common/dom.js";
import { commandFor } from "./command.js";
import type { Context } from "./context.js";
import { type Documents, downloadRules } from "./documents.js";
import { describeSharedLog } from "./log-views.js";
import { byId, work } from "./page.js";

/** Chromium opens no longer address. */
const longestLink = 2 << 20;
const longLink = 8000;

async function downloadPage(traced: TracedFunction, signal: AbortSignal): Promise<void> {
  const { request, trace } = traced;
  const page = await renderPipelinePage(
    request.source,
    trace,
    (step) => traced.snapshot(step, signal),
    request.language,
  );
  download(`${trace.function}-${trace.target}.html`, page, "text/html");
}

export function setUpSharing(documents: Documents, { controller, catalog, state }: Context): void {
  const { shown, current, isStale, hasWrongRules } = controller;
  const [link, command] = ["share-link", "share-command"].map((id) => byId<HTMLTextAreaElement>(id));
  const copyLink = copyButton("Copy link", () => link.value, { className: "primary", autofocus: true });
  byId("link-actions").prepend(copyLink);
  const saveText = button("", () => documents.downloadSource());
  const saveRules = button("Download the rules", () => downloadRules(state));
  byId("command-actions").prepend(
    copyButton("Copy command", () => command.value),
    saveText,
    saveRules,
  );
  const savePage = button("Download the page", () =>
    work.start(async (signal) => current.value && (await downloadPage(current.value, signal))),
  );
  byId("page-actions").append(savePage);
  byId<HTMLButtonElement>("share").disabled = false;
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
      const target = (suitsLanguage(state.target, state) && state.target) || (shown.value?.request.target ?? "");
      const options = optionsFor(state.settings, catalog, target, state.rules);
      saveRules.hidden = !state.rules;
      const noun = isInC(state) ? "source" : "IR";
      const headers = isInC(state) && Object.keys(state.files).length > 0 ? "It needs the headers beside it too." : "";
      saveText.textContent = `Download the ${noun}`;
      command.value = commandFor(documents.fileName, {
        ...(isInC(state) && { includeDirectory: state.includeDirectory, define: state.define }),
        ...options,
        function: shown.value?.trace.function || undefined,
      });
      byId("command-remark").textContent = isStale.value
        ? `The ${hasWrongRules.value ? "rules have" : `${noun} has`} an error, which the command will report. The page shows the last valid text.`
        : headers;
      savePage.disabled = !current.value?.trace.steps.length;
      describeSharedLog(documents, shown.value, saveText);
      byId<HTMLDialogElement>("sharing").showModal();
    });
}
