import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import type { ServerEntry } from '../config/types';
import { ancestors, canonical } from '../platform/paths';
import { checkoutOf } from '../workspace/checkouts';

/** Finds project roots, and remembers what it saw of the disk: it lives no longer than the workspace stays unchanged. */
export class Roots {
  private readonly checkouts = new Map<string, string | undefined>();
  private readonly marked = new Map<string, string | undefined>();

  checkoutOf(folder: string): string | undefined {
    if (!this.checkouts.has(folder)) this.checkouts.set(folder, checkoutOf(folder));
    return this.checkouts.get(folder);
  }

  /** The outermost marked folder from `folder` up to `limit`, else `fallback`. */
  rootOf(entry: ServerEntry, folder: string, limit: string, fallback: string): string {
    if (entry.workspaceFolder !== undefined) return canonical(entry.workspaceFolder);
    return this.outermost(entry.rootMarkers, folder, limit) ?? fallback;
  }

  private outermost(markers: string[], folder: string, limit: string): string | undefined {
    const key = `${markers.join('/')}\n${limit}\n${folder}`;
    if (!this.marked.has(key)) {
      const parent = ancestors(folder, limit)[1];
      const above = parent === undefined ? undefined : this.outermost(markers, parent, limit);
      this.marked.set(key, above ?? (markers.some((marker) => hasMarker(folder, marker)) ? folder : undefined));
    }
    return this.marked.get(key);
  }
}

function hasMarker(folder: string, marker: string): boolean {
  if (!marker.includes('*')) return existsSync(path.join(folder, marker));
  const matches = picomatch(marker, { dot: true });
  try {
    return readdirSync(folder).some((name) => matches(name));
  } catch {
    return false;
  }
}
