import { RecentMap } from '../platform/collections';
import { canonical } from '../platform/paths';
import { CommandFinder } from './commands';
import { LoadedConfig, Stack } from './config';
import { filesFor, type LspFile, userFile } from './file';
import { stackLayers } from './layers';
import { FileReader } from './reader';
import { optionsSchema } from './schema';
import { StubDetector } from './stubs';
import type { ConfigRequest, ConfigSource, Options } from './types';
import { Variables } from './variables';

export class ConfigStore implements ConfigSource {
  readonly home: string;
  readonly reader = new FileReader();
  private readonly stubs: StubDetector;
  private readonly stacks = new RecentMap<string, { stack: Stack; variables: Variables }>(64);
  private readonly defaults: Options = optionsSchema.parse({});

  constructor(home: string) {
    this.home = canonical(home);
    this.stubs = new StubDetector(this.home);
  }

  options(): Options {
    return this.reader.read(userFile(this.home))?.options ?? this.defaults;
  }

  load(request: ConfigRequest): LoadedConfig {
    const { folder, environment, trusted } = request;
    const files = this.files(request);
    const key = `${trusted} ${folder}`;
    let known = this.stacks.get(key);
    const sameFiles =
      known?.stack.files.length === files.length && files.every((file, index) => file === known?.stack.files[index]);
    if (!sameFiles || !known?.variables.sameIn(environment)) {
      const variables = new Variables(folder, environment);
      known = this.stacks.set(key, { variables, stack: new Stack(files, stackLayers(files, variables, trusted)) });
    }
    return this.configure(known.stack, request, this.stubs);
  }

  /** The layers as they would be in a trusted folder, with `draft` in place of its file. For advice, never to run. */
  preview(request: ConfigRequest, draft: LspFile): LoadedConfig {
    const files = this.files(request, draft);
    const stack = new Stack(files, stackLayers(files, new Variables(request.folder, request.environment), true));
    return this.configure(stack, { ...request, trusted: true }, request.trusted ? this.stubs : undefined);
  }

  /** Every layer above the catalog, highest first. */
  private files({ folder, added }: ConfigRequest, draft?: LspFile): LspFile[] {
    return [
      ...filesFor(folder, this.home).flatMap(
        (origin) => (origin.path === draft?.path ? draft : this.reader.read(origin)) ?? [],
      ),
      ...[...added].map(([name, entry]) => this.reader.added(name, entry)),
    ];
  }

  private configure(stack: Stack, request: ConfigRequest, stubs?: StubDetector): LoadedConfig {
    const user = stack.files.find(({ layer, copilot }) => layer === 'user' && !copilot);
    const surroundings = { ...request, home: this.home, commands: new CommandFinder(request, this.home, stubs) };
    return new LoadedConfig(user?.options ?? this.defaults, stack, surroundings, user);
  }
}
