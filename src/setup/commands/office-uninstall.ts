import { localCommand } from '../../project/local-command.ts';
import { OFFICE_HOOKS, removeHooks } from '../claude-settings.ts';
import { changeSettings, officeParams } from './shared/office.ts';

export default localCommand({
  summary: "Remove the Office's hooks from Claude Code",
  topic: 'Setup',
  params: officeParams,
  personOnly: true,

  run: changeSettings(removeHooks, {
    done: `Removed ${OFFICE_HOOKS.title} from`,
    planned: `Would remove ${OFFICE_HOOKS.title} from`,
    unchanged: "The Office's hooks are not in",
  }),
});
