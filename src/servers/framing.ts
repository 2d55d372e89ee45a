export const MAX_MESSAGE_BYTES = 128 * 2 ** 20;
export const MAX_NESTING = 512;
const MAX_HEADER_BYTES = 1024;
const HEADER_END = '\r\n\r\n';
/** Whole header lines, then the start of another. */
const HEADER_SO_FAR = /^(?:[\w-]+:[^\r\n]*\r\n)*(?:[\w-]*|[\w-]+:[^\r\n]*)\r?$/;

export type FramingFault = { kind: 'oversized' } | { kind: 'stray'; text: string };

/** Follows the frames of a server's output. The reader would wait for ever on stray text, and buffer any length. */
export class Framing {
  /** How many messages have come whole. */
  messages = 0;
  private header = '';
  private bodyLeft = 0;

  follow(chunk: Buffer): FramingFault | undefined {
    for (let at = 0; at < chunk.length;) {
      if (this.bodyLeft > 0) {
        const taken = Math.min(this.bodyLeft, chunk.length - at);
        at += taken;
        if ((this.bodyLeft -= taken) === 0) this.messages++;
        continue;
      }
      const text = this.header + chunk.toString('latin1', at, at + MAX_HEADER_BYTES + 1 - this.header.length);
      const end = text.indexOf(HEADER_END);
      const header = end < 0 ? text : text.slice(0, end);
      const length = Number(/^content-length: *(\d+) *$/im.exec(header)?.[1] ?? 0);
      if (!HEADER_SO_FAR.test(header) || (end < 0 ? text.length > MAX_HEADER_BYTES : length === 0)) {
        return { kind: 'stray', text: Buffer.from(header, 'latin1').toString() };
      }
      if (length > MAX_MESSAGE_BYTES) return { kind: 'oversized' };
      at += (end < 0 ? text.length : end + HEADER_END.length) - this.header.length;
      this.header = end < 0 ? text : '';
      this.bodyLeft = end < 0 ? 0 : length;
    }
    return undefined;
  }
}

/** What reads a message recurses, so a deeper one could overflow the stack. */
export function isNestedTooDeeply(value: unknown, levelsLeft: number = MAX_NESTING): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levelsLeft === 0 || Object.values(value).some((inner) => isNestedTooDeeply(inner, levelsLeft - 1));
}
