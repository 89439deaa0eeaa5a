// Help, and the commands that need only files. They start no server.
import { version } from '../../package.json';
import { findProject, type Project } from '../core/project.ts';
import { describeInvalid, readMission, setMission } from '../mission/record/file.ts';
import { CrewError, EXIT } from '../protocol/errors.ts';
import type { Args, OperationName, ServerOperation } from '../protocol/operations.ts';
import { oneLine } from '../protocol/text.ts';
import { examine } from './doctor.ts';
import { commandHelp, generalHelp } from './help.ts';
import { completeArgs, print, printJson, readCommandLine, runMain } from './run.ts';

type LocalOperation = Exclude<OperationName, ServerOperation>;
const MARKS = { ok: '✓', note: '·', fault: '✗' };

const HANDLERS: { [Op in LocalOperation]: (args: Args<Op>, project: Project, json: boolean) => unknown } = {
  mission(_, project) {
    const { state, bytes } = readMission(project);
    print(bytes ?? (state.kind === 'none' ? '{}\n' : ''));
    if (state.kind === 'invalid') throw new CrewError(describeInvalid(state), bytes ? 'failed' : 'usage');
  },

  'mission set'({ value }, project, json) {
    const mission = setMission(project, value);
    if (json) printJson(mission ?? {});
    else print(mission ? `Mission set: ${oneLine(mission.title)}\n` : 'Mission deleted.\n');
  },

  async doctor(_, project, json) {
    const checks = await examine(project);
    const ok = checks.every(({ status }) => status !== 'fault');
    if (json) printJson({ ok, checks });
    else
      print(
        checks
          .map(({ status, name, detail }) => `${MARKS[status]} ${name.padEnd(9)} ${oneLine(detail, 2000)}\n`)
          .join(''),
      );
    if (!ok) process.exitCode = EXIT.failed;
  },
};

runMain(async () => {
  const command = readCommandLine();
  if (command === 'version') print(`${version}\n`);
  else if (command === 'help') print(generalHelp());
  else if (command.help) print(commandHelp(command.op));
  else {
    const args = await completeArgs(command);
    await HANDLERS[command.op as LocalOperation](args as never, findProject(process.cwd(), process.env), command.json);
  }
});
