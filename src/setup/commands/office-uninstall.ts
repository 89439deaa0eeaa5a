import { localCommand } from '../../project/local-command.ts';
import { removeHooks } from '../claude-settings.ts';
import { OFFICE_HOOKS } from '../office-hooks.ts';
import { changeSettings, officeParams } from './shared/office.ts';

export default localCommand({
  summary: "Remove the Office's hooks from Claude Code",
  topic: 'Setup',
  params: officeParams,
  personOnly: true,

  run: changeSettings(removeHooks, {
    done: `Removed ${OFFICE_HOOKS.title} from`,
    planned: `Would remove ${OFFICE_HOOKS.title} from`,
    needless: "The Office's hooks are not in",
  }),
});
