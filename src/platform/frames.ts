// The frames that JSON-RPC messages travel in. It loads no library, since hooks use it.
export const MAX_MESSAGE_BYTES = 128 * 2 ** 20;
const MAX_HEADER_BYTES = 1024;
const HEADER_END = '\r\n\r\n';
/** Whole header lines, then the start of another. */
const HEADER_SO_FAR = /^(?:[\w-]+:[^\r\n]*\r\n)*(?:[\w-]*|[\w-]+:[^\r\n]*)\r?$/;
const decoder = new TextDecoder();

export class OversizedFrame extends Error {}
/** Its message is the text that is no message. */
export class StrayText extends Error {}

export function framed(message: object): string {
  const body = JSON.stringify(message);
  return `Content-Length: ${Buffer.byteLength(body)}${HEADER_END}${body}`;
}

/** Cuts a stream into messages. vscode-jsonrpc's reader would wait for ever on stray text, and buffer any length. */
export class Frames {
  private header = '';
  private body: Buffer[] = [];
  private bodyLeft = 0;

  /** The messages that the chunk completes. After it has thrown, the stream is of no more use. */
  *completedBy(chunk: Buffer): Generator<string> {
    for (let at = 0; at < chunk.length;) {
      if (this.bodyLeft === 0) {
        at += this.readHeader(chunk, at);
        continue;
      }
      const part = chunk.subarray(at, at + this.bodyLeft);
      at += part.length;
      this.body.push(part);
      if ((this.bodyLeft -= part.length) === 0) yield decoder.decode(Buffer.concat(this.body.splice(0)));
    }
  }

  /** Returns how many bytes it took. */
  private readHeader(chunk: Buffer, at: number): number {
    const earlier = this.header.length;
    const text = this.header + chunk.toString('latin1', at, at + MAX_HEADER_BYTES + 1 - earlier);
    const end = text.indexOf(HEADER_END);
    const header = end < 0 ? text : text.slice(0, end);
    const length = Number(/^content-length: *(\d+) *$/im.exec(header)?.[1] ?? 0);
    if (!HEADER_SO_FAR.test(header) || (end < 0 ? text.length > MAX_HEADER_BYTES : length === 0))
      throw new StrayText(Buffer.from(header, 'latin1').toString());
    if (length > MAX_MESSAGE_BYTES) throw new OversizedFrame();
    this.header = end < 0 ? text : '';
    this.bodyLeft = end < 0 ? 0 : length;
    return (end < 0 ? text.length : end + HEADER_END.length) - earlier;
  }
}
