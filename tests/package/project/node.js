import { load } from "passlens";
import { source } from "./source.js";

const result = (await load()).compile(source, { target: "x86-64" });
// @ts-expect-error The types are the package's own, and not `any`.
result.noSuchField;
console.log(result.output);
