const MAX_LINES = 1000;
const MAX_LINE_LENGTH = 1000;

/** The last lines that one entry's processes wrote at one root. It outlives a restart. */
export class Log {
  private entries: string[] = [];

  add(text: string): void {
    const time = new Date().toTimeString().slice(0, 8);
    for (const line of text.split('\n').slice(-MAX_LINES)) {
      if (line.trim()) this.entries.push(`${time} ${line.trimEnd().slice(0, MAX_LINE_LENGTH)}`);
    }
    if (this.entries.length > 2 * MAX_LINES) this.entries = this.lines();
  }

  lines(): string[] {
    return this.entries.slice(-MAX_LINES);
  }
}
