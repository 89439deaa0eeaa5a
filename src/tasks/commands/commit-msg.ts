import { readText } from '../../base/files.ts';
import { CrewError, EXIT } from '../../protocol/errors.ts';
import { name } from '../../protocol/params.ts';
import { commitFaults } from '../commits/convention.ts';
import { checkoutHere, gitHookCommand } from './shared/context.ts';

export default gitHookCommand({
  summary: 'Check a commit message (a git hook)',
  topic: 'For agents',
  params: { file: { ...name, help: 'The message' } },

  run({ file }, { config, project }) {
    const message = readText(file);
    if (message === undefined) throw new CrewError(`There is no file ${file}.`);
    const faults = commitFaults(message, config, checkoutHere(project));
    if (faults.length === 0) return {};
    const list = faults.map((fault) => `- ${fault}`).join('\n');
    return { note: `crew: This commit message breaks the convention:\n${list}`, exitCode: EXIT.failed };
  },
});
