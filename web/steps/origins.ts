import type { Lineage } from "passlens";

/** The place in the front end's source that a line of the IR came from, such as `prime.c:3`. */
export type OriginOf = (line: number) => string | undefined;

export function originsIn(lineage: Lineage | undefined): OriginOf {
  const origins = new Map(lineage?.origins.map((origin) => [origin.line, origin]));
  return (line) => {
    const origin = origins.get(line);
    return origin && `${origin.file.split("/").at(-1) || "line"}:${origin.sourceLine}`;
  };
}
