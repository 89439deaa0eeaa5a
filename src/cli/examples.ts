import { type Declaration, flagOf } from '../protocol/command.ts';
import { subjectOf } from './subjects.ts';

/** Sample values, by an argument's subject or else by its name. */
const SAMPLES: Record<string, string> = {
  member: 'flint',
  task: '7',
  client: 'codex',
  persona: 'reviewer',
  name: 'scout',
  run: 'r1',
  id: 'k3v9x2ab',
  env: 'staging',
  path: 'src/config.ts',
  why: '"The limit is set there"',
  question: '"Should guests see the banner?"',
  event: 'paused',
  query: 'retry banner',
  document: '- < plan.md',
  crew: 'localhost:atlas',
};
const FILES: Record<string, string> = { 'commit-msg': '.git/COMMIT_EDITMSG', 'map verify': '.claude/plans/plan.json' };

/** A command's declared examples, or else its shortest use. */
export function examplesOf(name: string, { examples, params }: Declaration): readonly string[] {
  if (examples) return examples;
  const words = Object.entries(params)
    .filter(([, { required }]) => required)
    .flatMap(([key, param]) => [
      ...(param.positional ? [] : [`--${flagOf(key)}`]),
      param.choices?.[0] ?? FILES[name] ?? SAMPLES[subjectOf(key, param) ?? ''] ?? SAMPLES[key] ?? key.toUpperCase(),
    ]);
  return [['crew', name, ...words].join(' ')];
}
