// Detects a repository's base branch and commit convention, for a new configuration.
import { commitOf, tryGit } from '../base/git.ts';
import { checkConfig } from '../project/config/config.ts';
import { commitFaults, SUBJECT } from '../tasks/commits/convention.ts';

const ATTRIBUTIONS = ['Co-Authored-By:', 'Generated with [Claude Code]', 'Claude-Session:'];
const COMMITS_READ = 50;

export function detectBase(root: string): string {
  const remoteHead = tryGit(root, ['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD']).out;
  const remote = remoteHead.replace('refs/remotes/origin/', '');
  const usual = ['main', 'master', 'trunk'].find((name) => commitOf(root, `refs/heads/${name}`));
  return remote || usual || tryGit(root, ['symbolic-ref', '--short', 'HEAD']).out || 'main';
}

/** A convention that all recent commits follow. If there is none, the result turns enforcement off. */
export function detectConvention(root: string): Record<string, unknown> {
  const messages = tryGit(root, ['log', '-z', '--no-merges', `--max-count=${COMMITS_READ}`, '--format=%B'])
    .out.split('\0')
    .map((message) => message.trim())
    .filter(Boolean);
  const subjects = messages.map((message) => message.split('\n')[0]!);
  const bodyLengths = messages.map((message) => message.split('\n').filter((line) => line.trim()).length - 1);
  const allText = messages.join('\n').toLowerCase();
  const usual = checkConfig({}).config.commit;
  const commit = {
    types: [...new Set([...usual.types, ...subjects.flatMap((subject) => SUBJECT.exec(subject)?.[1] ?? [])])],
    subjectMax: Math.max(usual.subjectMax, ...subjects.map(({ length }) => length)),
    bodyMaxLines: Math.max(usual.bodyMaxLines, ...bodyLengths),
    banned: ATTRIBUTIONS.filter((phrase) => !allText.includes(phrase.toLowerCase())),
  };
  const { config } = checkConfig({ commit });
  const isKept = messages.length > 0 && messages.every((message) => commitFaults(message, config, root).length === 0);
  return isKept ? commit : { enforce: false };
}
