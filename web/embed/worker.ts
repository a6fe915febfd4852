// The compiler's worker. An embed gives it the wasm files' addresses as its name, since only the page's bundler knows them.
import { loadWithoutLogs } from "passlens";
import { answerCalls } from "../../wasm/api/protocol.js";

answerCalls(loadWithoutLogs(JSON.parse(self.name || "{}")));
