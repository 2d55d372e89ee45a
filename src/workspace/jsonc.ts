const WITH_COMMENTS =
  /\.jsonc$|[\\/]\.(vscode|devcontainer)[\\/]|[\\/]([tj]sconfig[^\\/]*|\.[^\\/]*|devcontainer|deno|lsp(-config)?|turbo|typedoc|pyrightconfig)\.json$/i;

/** The tools that read these JSON files allow comments and trailing commas, whatever the extension says. */
export function allowsComments(file: string): boolean {
  return WITH_COMMENTS.test(file);
}
