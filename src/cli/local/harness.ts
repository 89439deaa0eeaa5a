import { HARNESS_DIR, harnessFiles } from '../../project/harness/files.ts';
import { addTemplate, generateHarness, type Written } from '../../project/harness/generate.ts';
import { TEMPLATES } from '../../project/harness/templates.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Outcome } from '../../protocol/outcome.ts';
import { table } from '../../protocol/table.ts';
import type { LocalHandlers } from './context.ts';
import { scoreHandlers } from './score.ts';

const MARKS = { ready: '✓', unfinished: '·', skipped: '✗' };
const READ_ONLY = 'A tester or a read-only member cannot change the harness. Tell the lead.';

export const harnessHandlers = {
  ...scoreHandlers,

  harness({ force }, { project: { root }, caller }) {
    if (force && !caller.mayWrite) throw new CrewError(READ_ONLY, 'failed');
    return report(root, caller.mayWrite ? generateHarness(root, force) : []);
  },

  'harness add'({ name, force }, { project: { root }, caller }) {
    if (name === undefined) return listTemplates(root);
    if (!caller.mayWrite) throw new CrewError(READ_ONLY, 'failed');
    const written = addTemplate(root, name, force);
    if (written.length > 0) return report(root, written);
    return { ...report(root, []), note: `${name} is there already.${force ? '' : ' Rewrite it with --force.'}` };
  },
} satisfies Partial<LocalHandlers>;

function report(root: string, written: Written[]): Outcome {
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

function listTemplates(root: string): Outcome {
  const present = harnessFiles(root).map(({ name }) => name);
  const value = Object.entries(TEMPLATES).map(([name, { about }]) => ({
    name,
    about,
    added: present.includes(`${name}.md`),
  }));
  return {
    value,
    out: table(value.map(({ name, about, added }) => [name, added ? 'added' : '', about])),
    note: 'Add one with: crew harness add NAME',
  };
}
