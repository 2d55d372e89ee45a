// VS Code finds markup in some plain strings. What comes from a project or a server must stay text.

/** For quick picks and the status bar, where `$(name)` is an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([A-Za-z0-9-]+(~[A-Za-z]+)?\)/g, '\\$&');
}

/** For notifications, where `[label](command:…)` is a link that runs a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}
