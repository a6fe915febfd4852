// Under `passlens serve FILE` the address ends in ?follow, and the server sends the file's text whenever it changes.
import type { Documents } from "./documents.js";
import { warn } from "./page.js";

/** Resolves at the first answer, or at once where no file is followed. */
export async function followServedFile(documents: Documents): Promise<void> {
  if (!new URLSearchParams(location.search).has("follow")) {
    return;
  }
  const events = new EventSource("followed-file");
  await new Promise((resolve) => {
    events.onmessage = ({ data }) => {
      const { name, source, problem } = JSON.parse(data);
      warn("follow", problem && `The page keeps its last text: ${problem}.`);
      resolve(problem ? undefined : documents.follow(name, source));
    };
    events.onerror = () => {
      warn("follow", "No file is followed now, since passlens serve has stopped or was given none.");
      resolve(undefined);
    };
  });
}
