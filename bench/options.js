import { parseArgs } from 'node:util';

export function readOptions(args) {
  const { values } = parseArgs({
    args,
    options: {
      only: { type: 'string' },
      subjects: { type: 'string' },
      rounds: { type: 'string' },
      json: { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.rounds !== undefined && !/^[1-9]\d*$/.test(values.rounds)) {
    throw new Error(`--rounds takes a whole number of at least 1, not "${values.rounds}".`);
  }
  return {
    ...values,
    only: values.only?.split(','),
    subjects: values.subjects?.split(','),
    rounds: values.rounds && Number(values.rounds),
  };
}

/** Picks items by name or by its first words: `flood` means every `flood-…`, and `tmux` every tmux. */
export function select(noun, items, wanted) {
  if (!wanted) return items;
  const matches = ({ name }, word) => name === word || name.startsWith(`${word}-`);
  const unknown = wanted.find((word) => !items.some((item) => matches(item, word)));
  if (unknown !== undefined) {
    throw new Error(`No ${noun} named "${unknown}". Choose from: ${items.map(({ name }) => name).join(', ')}.`);
  }
  return items.filter((item) => wanted.some((word) => matches(item, word)));
}

export const usage = (measures) => `Compare crew with each tmux and zellij on PATH.

  npm run bench
  npm run bench -- --only echo,flood-plain --subjects crew,tmux --rounds 5

  --only NAME,...      Measures to take. "echo" means every "echo-..." measure.
  --subjects NAME,...  crew, tmux, zellij, or one version, as in tmux-3.3a.
  --rounds N           Rounds of every measure. By default 3, and 1 of the slow, steady ones.
  --json               Print JSON, with every round's figures.

crew is packed and installed afresh, unless CREW_BIN names its file, as in dist/crew.cjs.
The exit code is 1 if a subject fails a measure.

Measures:
${measures.map(({ name }) => `  ${name}`).join('\n')}`;
