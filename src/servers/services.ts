import type { ConfigSource } from '../config/types';
import type { Workspace } from '../workspace/workspace';
import { Workspaces } from '../workspace/workspaces';
import { Pool } from './pool';
import { Roots } from './roots';
import { Trust } from './trust';

/** What all calls share, for the life of the engine. */
export class Services {
  readonly trust: Trust;
  readonly pool: Pool;
  readonly workspaces: Workspaces;
  private readonly roots = new WeakMap<Workspace, { version: number; roots: Roots }>();

  constructor(configs: ConfigSource) {
    this.trust = new Trust(configs);
    this.pool = new Pool(this.trust);
    this.workspaces = new Workspaces((workspace) => {
      const slots = this.pool.all().filter((slot) => slot.context.workspace === workspace);
      void this.pool.stop(slots, 'its folder was closed');
    });
  }

  rootsIn(workspace: Workspace): Roots {
    let known = this.roots.get(workspace);
    if (known?.version !== workspace.layoutVersion) {
      known = { version: workspace.layoutVersion, roots: new Roots() };
      this.roots.set(workspace, known);
    }
    return known.roots;
  }

  async dispose(): Promise<void> {
    await this.pool.stop(this.pool.all(), 'the engine is ending');
    this.workspaces.dispose();
  }
}
