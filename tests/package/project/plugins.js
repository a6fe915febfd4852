import markdownItPlugin from "passlens/markdown-it";
import remarkPlugin from "passlens/remark";

export const plugins = { markdownItPlugin, remarkPlugin };
