// Under `passlens serve FILE` the address ends in ?follow, and the server sends the file's text whenever it changes.
import type { Documents } from "./documents.js";
import { fetchLogFiles } from "./log-files.js";
import { warn } from "./page.js";

/** Resolves at the first answer, or at once where no file is followed. */
export async function followServedFile(documents: Documents): Promise<void> {
  if (!new URLSearchParams(location.search).has("follow")) {
    return;
  }
  const events = new EventSource("followed-file");
  await new Promise((resolve) => {
    let newest = 0;
    events.onmessage = async ({ data }) => {
      const { problem, attachments, ...sent } = JSON.parse(data);
      const turn = ++newest;
      const document = attachments ? await fetchLogFiles(attachments) : sent;
      if (turn !== newest) {
        return;
      }
      const isMangled = document.language !== "ir" && document.source?.includes("\ufffd");
      const remark = isMangled
        ? `${document.fileName} has bytes that are not UTF-8. They read \ufffd here.`
        : undefined;
      warn("follow", problem ? `The page keeps its last text: ${problem}.` : remark);
      resolve(problem ? undefined : documents.follow(document));
    };
    events.onerror = () => {
      warn("follow", "No file is followed now, since passlens serve has stopped or was given none.");
      resolve(undefined);
    };
  });
}
