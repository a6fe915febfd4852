// Finds the code in a Markdown page: fenced blocks, and commands in the running text.

/** In running text, other programs are named with their flags alone, and that is no command. */
const programs = /^(?:\w+=\S+ )*(?:npm|npx|node|passlens) \S/;

/** Each has its `line`, `language` and `text`. */
export function samplesOf(markdown) {
  const samples = [];
  const code = /^( *)(`{3,})(\S*).*\n([\s\S]*?)^ *\2$|`([^`]+)`/gm;
  for (const { 1: indent, 3: language, 4: block, 5: span, index } of markdown.matchAll(code)) {
    const line = markdown.slice(0, index).split("\n").length;
    if (block !== undefined) {
      const text = block.replaceAll(new RegExp(`^${indent}`, "gm"), "");
      samples.push({ line, language: language || (programs.test(text) ? "synopsis" : ""), text });
    } else if (programs.test(span)) {
      samples.push({ line, language: "synopsis", text: span.replace(/\s+/g, " ").replaceAll("\\|", "|") });
    }
  }
  return samples;
}

/** A shell script's commands, each with its continued lines and its here-document. */
export function commandsOf(script) {
  const commands = script.replace(/\\\n\s*/g, "").match(/^.*<<'?(\w+)'?.*\n[\s\S]*?^\1$|^[^#\n].*/gm) ?? [];
  return commands.map((command) => (command.includes("\n") ? command : command.replace(/\s+# .*/, "")));
}

/** The shortest command that a line of a synopsis allows, with a file of tests/docs/files for FILE. */
export function instanceOf(synopsis) {
  const command = synopsis
    .replace(/ {2,}.*/, "")
    .replace(/^node dist\/cli\/main\.js$/, "passlens --help")
    .replace(/ ?\[[^\]]*\]| -- ARG\.\.\./g, "");
  if (!/^(npx )?passlens /.test(command)) {
    return command;
  }
  const needsFile = /passlens (run( -|$)|--(?!help|version))/.test(command) && !/FILE|\.ll/.test(command);
  return (needsFile ? command.replace(/passlens( run)?/, "$& FILE") : command)
    .replace(/\bFILE(\|-)?/, command.includes("ptx") ? "kernel.ll" : "program.ll")
    .replace(/\bLOG\b/, "twice.log")
    .replace(/\bX\b/g, "1");
}
