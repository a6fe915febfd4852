/// <reference types="vite/client" />
// Each .ll file here is an example, in the order of the names. Its first line is a comment with its title.

export interface Example {
  title: string;
  source: string;
}

const files = import.meta.glob<string>("./*.ll", { query: "?raw", import: "default", eager: true });

export const examples: Example[] = Object.keys(files)
  .sort()
  .map((name) => ({ title: files[name].slice(2, files[name].indexOf("\n")), source: files[name] }));
