// Wires the playground's controls and views to a session.
import type { Diagnostic, Trace } from "passlens";
import { CompilerClient } from "passlens/worker-client";
import { examples } from "../examples/index.js";
import { AssemblyView } from "../views/assembly-view.js";
import { ChoiceBar } from "../views/choice-bar.js";
import { countOf, element } from "../views/dom.js";
import type { Editor } from "../views/editor.js";
import { LineLinks } from "../views/line-links.js";
import { PassToggles } from "../views/pass-toggles.js";
import { StepList } from "../views/step-list.js";
import { type StepMode, StepView } from "../views/step-view.js";
import { Session } from "./session.js";
import { currentTheme, setUpTheme } from "./theme.js";

function find<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

const client = new CompilerClient();
const functionChooser = find<HTMLSelectElement>("function");
const stepView = new StepView(find("step"));
const assemblyView = new AssemblyView(find("assembly"));
const stepList = new StepList(find("steps"), (index) => {
  stepList.select(index);
  session.chooseStep(index).catch(showFailure);
});

let source = examples[0].source;
let optLevel: 0 | 1 | 2 = 2;
let targets: string[] = [];
let diagnostics: readonly Diagnostic[] = [];
let editor: Editor | undefined;
let toggles: PassToggles | undefined;

function showDiagnostics(latest: readonly Diagnostic[]): void {
  diagnostics = latest;
  editor?.showDiagnostics(diagnostics);
  const items = diagnostics.map(({ severity, message, line }) => {
    const item = element(
      "li",
      { className: severity },
      element("b", {}, line > 0 ? `${severity}, line ${line}` : severity),
      message,
    );
    item.dataset.line = String(line);
    return item;
  });
  find("problems").replaceChildren(...items);
}

function showFailure(error: Error): void {
  showDiagnostics([{ severity: "error", message: error.message, line: 0, column: 0 }]);
  document.body.dataset.state = "stale";
}

function showTrace(trace: Trace): void {
  showDiagnostics(trace.diagnostics);
  document.body.dataset.state = trace.status === "invalid" ? "stale" : "current";
  if (trace.status !== "invalid") {
    functionChooser.replaceChildren(...trace.functions.map(({ name }) => new Option(`@${name}`, name)));
    functionChooser.value = trace.function;
    find("traced-target").textContent = trace.target;
    stepList.show(trace.steps);
  }
}

const session = new Session(client, {
  onTrace: showTrace,
  onStep(step, after, before) {
    find("step-title").textContent = !step ? "Graph" : step.index === 0 ? "As written" : `After ${step.name}`;
    find("step-summary").textContent = step
      ? `${countOf(step.instructions, "instruction")}, ${countOf(step.blocks, "block")}`
      : "";
    stepList.select(step?.index ?? 0);
    stepView.show(step, after, before);
  },
  onAssembly: (target, result) => assemblyView.show(target, result),
});

async function update(): Promise<void> {
  if (!toggles) {
    return;
  }
  const options = { optLevel, ...toggles.options(), function: functionChooser.value || undefined };
  find("workspace").ariaBusy = "true";
  const isFinished = await session.update({ source, options, targets }).catch(showFailure);
  if (isFinished !== false) {
    find("workspace").ariaBusy = "false";
  }
}

async function setUpCompilerControls(): Promise<void> {
  const [passes = [], allTargets = []] = await Promise.all([
    client.call("passes", "passes"),
    client.call("targets", "targets"),
  ]);
  toggles = new PassToggles(find("passes"), passes, update);
  const levels = ([0, 1, 2] as const).map((value) => ({ value, label: `-O${value}` }));
  const chooseLevel = (level: typeof optLevel) => {
    optLevel = level;
    levelBar.show(level);
    toggles?.reset(level);
    update();
  };
  const levelBar = new ChoiceBar(find("levels"), levels, chooseLevel);

  const names: string[] = allTargets.map(({ name }) => name);
  const showTargets = (chosen: string[]) => {
    targets = chosen;
    targetBar.show(...targets);
    assemblyView.setTargets(targets);
  };
  const targetBar = new ChoiceBar(
    find("targets"),
    names.map((name) => ({ value: name, label: name })),
    (pressed) => {
      const chosen = names.filter((name) => targets.includes(name) !== (name === pressed));
      showTargets(chosen.length > 0 ? chosen : targets);
      update();
    },
  );
  showTargets(names.slice(0, 2));
  chooseLevel(optLevel);
}

function setUpViewControls(): void {
  const chooseMode = (mode: StepMode) => {
    modeBar.show(mode);
    stepView.setMode(mode);
  };
  const modes = [
    { value: "graph", label: "Graph" },
    { value: "changes", label: "Changes" },
  ] as const;
  const modeBar = new ChoiceBar<StepMode>(find("modes"), modes, chooseMode);
  chooseMode("graph");

  const directives = find<HTMLInputElement>("directives");
  directives.onchange = () => assemblyView.setShowsDirectives(directives.checked);
  functionChooser.onchange = update;
}

async function setUpEditor(): Promise<void> {
  let setEditorTheme = () => {};
  setUpTheme(find("theme"), () => setEditorTheme());
  const links = new LineLinks(document, (line) => editor?.light(line));
  for (const id of ["step", "assembly", "problems"]) {
    links.watch(find(id), (line) => editor?.reveal(line));
  }
  const exampleChooser = find<HTMLSelectElement>("example");
  const ownText = element("option", { hidden: true }, "Your own IR");
  exampleChooser.append(...examples.map(({ title }) => new Option(title)), ownText);

  const { Editor } = await import("../views/editor.js");
  setEditorTheme = () => Editor.setTheme(currentTheme());
  setEditorTheme();
  editor = new Editor(find("editor"), source, {
    onEdit(text) {
      source = text;
      exampleChooser.selectedIndex = examples.findIndex((example) => example.source === text);
      ownText.selected = exampleChooser.selectedIndex < 0;
      update();
    },
    onPoint: (line) => links.light(line),
  });
  editor.showDiagnostics(diagnostics);
  exampleChooser.disabled = false;
  exampleChooser.onchange = () => {
    session.forgetStep();
    editor?.replaceText(examples[exampleChooser.selectedIndex].source);
  };
}

setUpViewControls();
Promise.all([setUpCompilerControls(), setUpEditor()]).catch(showFailure);
