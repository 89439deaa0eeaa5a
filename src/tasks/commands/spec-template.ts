import { localCommand } from '../../project/local-command.ts';
import { specTemplate } from '../new-spec.ts';
import { openRepository } from '../task.ts';

export default localCommand({
  summary: 'Print the template for a spec',
  topic: 'For agents',
  params: {},
  isRepeatable: true,
  isTool: true,

  run: (_, { project }) => ({ out: specTemplate(openRepository(project)) }),
});
