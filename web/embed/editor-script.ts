// Monaco, as one script. The playground imports it. An embed runs it in a frame, which hands it to the embed.
import { Editor } from "../views/editor/editor.js";

export { Editor };
export type EditorClass = typeof Editor;

frameElement?.dispatchEvent(new CustomEvent("passlens-editor", { detail: Editor }));
