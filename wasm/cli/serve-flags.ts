// The flags of `passlens serve`. They stand apart so that the help can list them without loading a server.
import { type Flag, wholeNumber } from "./flags.js";

export const defaultPort = 8417;

export interface ServeSettings {
  port?: number;
  opensBrowser: boolean;
}

export const serveFlags: readonly Flag<ServeSettings>[] = [
  {
    names: ["--port"],
    value: "N",
    help: `listen on this port of 127.0.0.1 (default: ${defaultPort}, else any free one)`,
    apply: (settings, value) => Object.assign(settings, { port: wholeNumber("--port", value, 65535) }),
  },
  {
    names: ["--no-open"],
    help: "print the address, and open no browser",
    apply: (settings) => Object.assign(settings, { opensBrowser: false }),
  },
];
