// Runs in an editor's frame, and hands Monaco to the embed that made the frame.
import { Editor } from "../views/editor/editor.js";

export type EditorClass = typeof Editor;

frameElement?.dispatchEvent(new CustomEvent("passlens-editor", { detail: Editor }));
