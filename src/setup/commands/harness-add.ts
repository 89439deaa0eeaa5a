import { harnessFiles } from '../../project/harness/files.ts';
import { addTemplate } from '../../project/harness/generate.ts';
import { TEMPLATES } from '../../project/harness/templates.ts';
import { localCommand, requireWriter } from '../../project/local-command.ts';
import type { Outcome } from '../../protocol/command.ts';
import { table } from '../../protocol/table.ts';
import { reportHarness } from './shared/harness.ts';

export default localCommand({
  summary: 'Add a template to the harness, or list the templates',
  topic: 'Knowledge',
  params: {
    name: { type: 'string', positional: true, help: 'The template' },
    force: { type: 'boolean', help: 'Rewrite its file, keeping a backup' },
  },
  examples: ['crew harness add glossary'],

  run({ name, force }, { project: { root }, caller }): Outcome {
    if (name === undefined) return listTemplates(root);
    requireWriter(caller, 'change the harness. Tell the lead.');
    const written = addTemplate(root, name, force);
    if (written.length > 0) return reportHarness(root, written);
    return { ...reportHarness(root, []), note: `${name} is there already.${force ? '' : ' Rewrite it with --force.'}` };
  },
});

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
