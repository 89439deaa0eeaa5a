import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { readText } from '../../base/files.ts';
import type { LaunchContext } from '../adapter.ts';
import { inheritedTrust } from '../repository-trust.ts';
import { CLIENT_FILES } from '../settings-files.ts';

const FILES = [...CLIENT_FILES.pi!.settings, ...CLIENT_FILES.pi!.extras, '.pi/themes', '.agents/skills'];

/** Gives pi, for one launch, the answer that the person gave it for this repository. */
export async function trustFlags(context: LaunchContext): Promise<string[]> {
  const { env, ownArgs } = context;
  if (ownArgs.has('--approve', '-a', '--no-approve', '-na')) return [];
  const home = env.HOME || homedir();
  const agentDir = env.PI_CODING_AGENT_DIR?.replace(/^~(?=\/|$)/, () => home) || join(home, '.pi', 'agent');
  const answers: Record<string, unknown> = attempt(() => JSON.parse(readText(join(agentDir, 'trust.json'))!)) ?? {};
  // As in pi, the nearest folder with an answer counts.
  const answerFor = (dir: string): boolean | undefined => {
    const answer = answers[dir];
    if (typeof answer === 'boolean') return answer;
    return dirname(dir) === dir ? undefined : answerFor(dirname(dir));
  };
  const isTrusted = await inheritedTrust(context, { client: 'pi', files: FILES, answerFor });
  return isTrusted === undefined ? [] : [isTrusted ? '--approve' : '--no-approve'];
}
