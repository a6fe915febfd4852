// Markdown to HTML through each plugin, with the real processors.
import MarkdownIt from "markdown-it";
import markdownItPlugin from "passlens/markdown-it";
import remarkPlugin from "passlens/remark";
import rehypeStringify from "rehype-stringify";
import remarkParse from "remark-parse";
import remarkRehype from "remark-rehype";
import { unified } from "unified";

export const processors = {
  "markdown-it": (text, options, path = "guide.md") =>
    new MarkdownIt().use(markdownItPlugin, options).render(text, { path }),
  remark: (value, options, path = "guide.md") =>
    String(
      unified()
        .use(remarkParse)
        .use(remarkPlugin, options)
        .use(remarkRehype)
        .use(rehypeStringify)
        .processSync({ value, path }),
    ),
};
