export interface PluginOptions {
  /** The address of passlens-embed.js. If it is given, each page that has an example loads it. */
  script?: string;
  /** The address that "Open in the playground" leads to. The default is the site that the script is in. */
  playground?: string;
}
