// The real Copilot CLI, offline, on a scripted model.
import path from 'node:path';
import { cached, run } from './cache';
import { startScriptedModel, type ChatRequest, type Step } from './scripted-model';
import { toolEnvironment } from './toolchain';

interface Turn {
  cwd: string;
  /** A throwaway HOME, and anything else. A PATH replaces the default one, which holds `node`. */
  env: Record<string, string>;
  script: Step[];
  /** Such as `--plugin-dir`. */
  args?: string[];
}

/** Runs one prompt to its end, and gives the requests that the model received. */
export async function runCopilot({ cwd, env, script, args = [] }: Turn): Promise<ChatRequest[]> {
  const base = await toolEnvironment('copilot');
  // npm's loader needs `node` on PATH; the program that it loads does not.
  const packages = path.dirname(base.PATH.split(path.delimiter)[0]);
  const program = path.join(packages, '@github', `copilot-${process.platform}-${process.arch}`, 'copilot');
  // It unpacks itself on its first run, which every throwaway home would otherwise repeat.
  const unpacked = await cached(`${path.basename(path.dirname(packages))}-unpacked`, (folder) =>
    run(program, ['--version'], { env: { ...base, HOME: folder, COPILOT_CACHE_HOME: folder } }),
  );
  const model = await startScriptedModel();
  try {
    const requests = model.play(script);
    await run(program, ['-p', 'Make the change.', '--allow-all-tools', ...args], {
      cwd,
      env: {
        ...base,
        COPILOT_CACHE_HOME: unpacked,
        COPILOT_PROVIDER_BASE_URL: model.url,
        COPILOT_MODEL: 'scripted',
        ...env,
      },
    });
    return requests;
  } finally {
    await model.close();
  }
}
