import { type Fake, fakeServer } from '../support/fake-server';
import type { Sandbox } from '../support/sandbox';

export const files = { 'a.fake': 'one\n' };
export const target = { filePath: 'a.fake', line: 1, character: 1 };
export const FAKE = /eval\(atob/;

/** A fake that offers hovers, and says "fine" unless `fault` has it do otherwise. */
export function hovering(fault: (fake: Fake) => void = () => undefined, entry: Record<string, unknown> = {}) {
  const fine = ({ connection, capabilities }: Fake) => {
    capabilities['hoverProvider'] = true;
    connection.onRequest('textDocument/hover', () => ({ contents: 'fine' }));
  };
  return fakeServer({ toString: () => `(fake) => { (${fine})(fake); (${fault})(fake); }` } as typeof fault, entry);
}

/** A whole answer that ends in "fine". */
export const FINE = /^(?!Incomplete|Unavailable)[^]*\nfine$/;

export const hover = (sandbox: Sandbox, filePath = target.filePath) => sandbox.ask('hover', { ...target, filePath });
