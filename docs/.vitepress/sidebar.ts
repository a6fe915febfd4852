import { readdirSync, readFileSync } from "node:fs";

const docs = new URL("..", import.meta.url);

const lessons = ["ssa", "dataflow", "loops", "vectorization", "legalization", "calls", "registers", "gpu-memory"];

const groups = {
  Start: ["index"],
  Learn: ["tour", ...lessons.map((name) => `course-${name}`)],
  Use: ["playground", "logs", "cli", "api", "embedding"],
  Reference: ["ir", "c", "passes", "rules", "vectorizers", "legalizer", "back-end", "ptx"],
};

/** Each page under its own title. A page that no group names goes in the last. */
export function sidebar() {
  const pages = readdirSync(docs).flatMap((name) => (name.endsWith(".md") ? [name.slice(0, -".md".length)] : []));
  const others = pages.filter((page) => !Object.values(groups).flat().includes(page));
  return Object.entries({ ...groups, "The project": others }).map(([text, names]) => ({
    text,
    items: names
      .filter((name) => pages.includes(name))
      .map((name) => ({
        text: /^# (.*)/m.exec(readFileSync(new URL(`${name}.md`, docs), "utf8"))?.[1] ?? name,
        link: `/${name}`,
      })),
  }));
}
