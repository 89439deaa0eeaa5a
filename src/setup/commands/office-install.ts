import { localCommand } from '../../project/local-command.ts';
import { addHooks } from '../claude-settings.ts';
import { OFFICE_HOOKS } from '../office-hooks.ts';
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
    needless: "The Office's hooks are already in",
  }),
});
