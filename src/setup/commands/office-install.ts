import { localCommand } from '../../project/local-command.ts';
import { addHooks, OFFICE_HOOKS } from '../claude-settings.ts';
import { changeSettings, officeParams } from './shared/office.ts';

export default localCommand({
  summary: 'Add hooks to Claude Code, so that the Office shows sessions that crew did not start',
  topic: 'Setup',
  examples: ['crew office install --dry-run', 'crew office install --global'],
  params: officeParams,
  personOnly: true,

  run: changeSettings(addHooks, {
    done: `Added ${OFFICE_HOOKS.title} to`,
    planned: `Would add ${OFFICE_HOOKS.title} to`,
    unchanged: "The Office's hooks are already in",
  }),
});
