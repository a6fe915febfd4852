import "passlens/embed";
import { load } from "passlens";
import { renderSvg } from "passlens/render";
import { CompilerClient } from "passlens/worker-client";
import { source } from "./source.js";

/** @param {Partial<HTMLElement>} properties */
function show(properties) {
  document.body.append(Object.assign(document.createElement("pre"), properties));
}

const compiler = await load();
show({ id: "direct", textContent: compiler.compile(source).output });
show({ id: "worker", textContent: (await new CompilerClient().call("page", "compile", source))?.output });
show({ id: "graph", innerHTML: renderSvg(JSON.parse(compiler.compile(source, { emit: "json" }).output).functions) });
document.body.prepend(Object.assign(document.createElement("passlens-view"), { textContent: source }));
show({ id: "done" });
