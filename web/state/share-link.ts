// Reads the state that link-writer.ts has put in a URL's fragment.
import { mostBytes, version } from "./link-writer.js";
import { readState, type State } from "./state.js";

/** The decompressor inflates each piece whole, by at most 1,032 times. */
const pieceLength = 2048;

export function isShareLink(fragment: string): boolean {
  return /^#?v\d+=/.test(fragment);
}

/** Gives nothing if the text is longer than `mostBytes`. */
async function inflate(base64: string): Promise<string | undefined> {
  const bytes = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (character) =>
    character.charCodeAt(0),
  );
  let position = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(controller) {
      position < bytes.length
        ? controller.enqueue(bytes.subarray(position, position + pieceLength))
        : controller.close();
      position += pieceLength;
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
  const decoder = new TextDecoder();
  let [text, size] = ["", 0];
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > mostBytes) {
      await reader.cancel();
      return undefined;
    }
    text += decoder.decode(part.value, { stream: true });
  }
  return text;
}

/** Throws an error that says what is wrong with the link. */
export async function decodeState(fragment: string): Promise<State> {
  const [, given, payload] = /^#?v(\d+)=(.*)$/s.exec(fragment) ?? [];
  if (given && Number(given) !== version) {
    throw new Error("it was made by another version of the playground");
  }
  const value = await inflate(payload ?? "")
    .then((text) => text && JSON.parse(text))
    .catch(() => {
      throw new Error("it is cut short or damaged");
    });
  if (value === undefined) {
    throw new Error(`it holds more than ${mostBytes >> 20} MB`);
  }
  return readState(value);
}
