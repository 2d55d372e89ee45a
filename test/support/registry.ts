import { run } from './cache';

/** What lets a package manager under a throwaway home reach the registry, and share the cache, that this machine uses. */
export async function registryEnvironment(): Promise<Record<string, string>> {
  const keys = ['registry', 'cache', 'cafile', 'https-proxy'];
  const settings = await Promise.all(keys.map(async (key) => [key, (await run('npm', ['config', 'get', key])).trim()]));
  const { registry, cafile, ...rest } = Object.fromEntries(settings.filter(([, value]) => value !== 'null'));
  const npm = Object.entries({ registry, ...rest }).map(([key, value]) => [
    `NPM_CONFIG_${key.toUpperCase().replace('-', '_')}`,
    value,
  ]);
  return {
    ...Object.fromEntries(npm),
    YARN_REGISTRY: registry,
    ...(cafile && { NPM_CONFIG_CAFILE: cafile, NODE_EXTRA_CA_CERTS: cafile }),
  };
}
