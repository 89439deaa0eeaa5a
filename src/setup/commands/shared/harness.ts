// What `crew harness` and `crew harness add` print.
import { HARNESS_DIR, harnessFiles } from '../../../project/harness/files.ts';
import type { Written } from '../../../project/harness/generate.ts';
import { table } from '../../../protocol/table.ts';

const MARKS = { ready: '✓', unfinished: '·', skipped: '✗' };

export function reportHarness(root: string, written: Written[]) {
  const files = harnessFiles(root);
  const changes = written.map(({ name, backup }) =>
    backup ? `Rewrote ${HARNESS_DIR}/${name}; yours is kept as ${backup}.\n` : `Wrote ${HARNESS_DIR}/${name}.\n`,
  );
  const rows = files.map(({ name, state, reason = '' }) => [`${MARKS[state]} ${name}`, state, reason]);
  const isUnfinished = files.some(({ state }) => state === 'unfinished');
  return {
    value: { written, files },
    out: changes.join('') + table(rows),
    note: isUnfinished ? `To finish a file in ${HARNESS_DIR}, replace each <!-- comment --> with its answer.` : '',
  };
}
