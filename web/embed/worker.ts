// The embeds' worker. Its name is the wasm file's address, which only the page's bundler knows.
import { load } from "passlens";
import { answerCalls } from "../../wasm/api/protocol.js";

answerCalls(load({ wasm: self.name }));
