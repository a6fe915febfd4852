// Serves the API from a thread of Node.
import { parentPort } from "node:worker_threads";
import { load } from "./index.node.js";
import { answerCalls, type Port } from "./protocol.js";

answerCalls(load(), parentPort as Port);
