import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** Starts a command that serves until the test ends, and gives the address that it prints first. */
export async function startServing(context, program, args, options = {}) {
  const server = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"], detached: true, ...options });
  const closed = once(server, "close");
  context.after(async () => {
    if (server.exitCode === null) {
      process.kill(-server.pid);
    }
    await closed;
  });
  for await (const line of createInterface(server.stdout)) {
    const [address] = /http:\/\/127\.0\.0\.1:\S+/.exec(line) ?? [];
    if (address) {
      server.stdout.resume();
      return address;
    }
  }
  throw new Error(`${program} ended without printing an address`);
}
