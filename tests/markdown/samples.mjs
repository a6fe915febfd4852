// IR and Markdown that the tests of the embed, the plugins and the exported page share.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../support/tools.mjs";

export const example = (name) => readFileSync(join(root, `web/examples/${name}.ll`), "utf8");

export const scale = (factor) => `define i32 @scale(i32 %x) {\n  %y = mul i32 %x, ${factor}\n  ret i32 %y\n}\n`;

const markup = "</script></pre></svg><img src=x onerror=alert(1)>{{ 6*7 }}'&amp;";

/** Markup, quotes, a newline and a template's braces, in a comment, a string and every kind of name. */
export const hostile = `; ${markup}"

@text = constant [4 x i8] c"<b>\\22"
define internal ptr @"f${markup}\\22\\0A"(i1 %"c${markup}") {
  br i1 %"c${markup}", label %"b${markup}", label %done
"b${markup}":
  call void @"g${markup}"(<2 x i32> <i32 1, i32 2>)
  br label %done
done:
  ret ptr @text
}
declare void @"g${markup}"(<2 x i32>)
`;

export const fence = (source, options = "") => `\`\`\`llvm passlens ${options}\n${source}\`\`\`\n`;
