// Serves the API from a worker.
import { load } from "./index.js";
import { answerCalls } from "./protocol.js";

answerCalls(load());
