// Gives the bundler a file of ours from which to build Monaco's worker.
import "monaco-editor/editor/editor.worker.js";
