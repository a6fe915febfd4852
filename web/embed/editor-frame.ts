// Runs in an editor's frame, and hands Monaco to the embed that made the frame.
import { Editor, registerServices } from "../views/editor/editor.js";

export type EditorClass = typeof Editor;

registerServices((name) => name);
frameElement?.dispatchEvent(new CustomEvent("passlens-editor", { detail: Editor }));
