// The command `crew workflow reset`.
import { recordsCommand } from './shared.ts';

export default recordsCommand({
  summary: "Go back to crew's own workflow, keeping a backup",
  topic: 'Knowledge',
  params: {},
  personOnly: true,

  run(_, { records }) {
    const backup = records.restore('workflow.md') ?? null;
    return { value: { backup }, out: `The workflow is crew's own.${backup ? ` Yours is kept as ${backup}.` : ''}\n` };
  },
});
