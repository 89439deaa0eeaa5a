import { agrees } from '../../base/prompt.ts';
import { hasTerminal } from '../../base/stdio.ts';
import { EXIT, messageOf } from '../../protocol/errors.ts';
import { member, yes } from '../../protocol/params.ts';
import { environmentOf, requireAuthority } from '../call.ts';
import { awaitsGoOn, settleCutOff } from '../cut-off.ts';
import { serverCommand } from '../server-command.ts';
import { resumeMember } from './shared/resume.ts';

interface Resumed {
  resumed: string[];
  failed: { name: string; reason: string }[];
  /** Those resumed now whose turn was cut off. */
  cutOff?: string[];
  /** Those who have been told to go on, and those who could be. */
  told?: string[];
  untold?: string[];
}

export default serverCommand({
  summary: 'Bring stopped and exited members back, each in its own conversation',
  topic: 'Members',
  params: {
    name: { ...member, required: false, help: 'Only this member' },
    yes: { ...yes, help: 'Tell those whose turn was cut off to go on' },
  },
  server: 'stored',

  async run({ name, yes }, call): Promise<Resumed> {
    const { members, runner, sleep } = call.app;
    const chosen = name === undefined ? members.roster.entries : [members.entryOf(name)];
    const sleeper = name !== undefined && members.find(name)?.state === 'asleep' ? members.get(name) : undefined;
    const entries = chosen.filter((entry) => sleeper || !members.isRunning(entry.name));
    for (const entry of entries) requireAuthority(call, entry.name, 'resume');
    const result = {
      resumed: chosen.length > 0 ? [] : runner.paused,
      failed: [] as Resumed['failed'],
    };
    await Promise.all(
      entries.map((entry) =>
        (sleeper ? sleep.wake(sleeper) : resumeMember(entry, call)).then(
          () => result.resumed.push(entry.name),
          (error) => result.failed.push({ name: entry.name, reason: messageOf(error) }),
        ),
      ),
    );
    await runner.resume(environmentOf(call), name === undefined ? undefined : chosen[0]);
    const cutOff = entries
      .filter((entry) => entry.isInTurn && result.resumed.includes(entry.name))
      .map((entry) => entry.name);
    const waiting = chosen.flatMap((entry) => members.find(entry.name) ?? []).filter(awaitsGoOn);
    if (yes) {
      for (const member of waiting) requireAuthority(call, member.name, 'resume');
      for (const member of waiting) settleCutOff(call.app, member, true);
    }
    const names = waiting.map((member) => member.name);
    return {
      ...result,
      ...(cutOff.length > 0 && { cutOff }),
      ...(names.length > 0 && { [yes ? 'told' : 'untold']: names }),
    };
  },

  format: describe,

  async inCaller(args, send) {
    const first = await send();
    const { untold = [] } = first.value ?? {};
    const question = `Cut off in the middle of a turn: ${untold.join(', ')}. Shall crew tell them to go on?`;
    if (untold.length === 0 || !hasTerminal() || !(await agrees(question))) return first;
    const { told } = (await send({ ...args, yes: true })).value!;
    const value = { ...first.value!, told, untold: undefined };
    return { value, ...describe(value) };
  },

  withoutServer: ({ name }) => (name === undefined ? { resumed: [], failed: [] } : undefined),
});

function describe({ resumed, failed, cutOff = [], told = [], untold = [] }: Resumed) {
  const line = (names: string[], words: (list: string) => string) => (names.length > 0 ? words(names.join(', ')) : '');
  const out =
    line(resumed, (list) => `Resumed ${list}.\n`) +
    line(cutOff, (list) => `Cut off in the middle of a turn: ${list}.\n`) +
    line(told, (list) => `Told ${list} to go on.\n`);
  const notes = [
    ...failed.map(({ name, reason }) => `crew: ${name} was not resumed: ${reason}`),
    line(untold, (list) => `crew resume --yes tells ${list} to go on.`),
  ];
  return {
    out,
    note: notes.filter(Boolean).join('\n') || (out ? '' : 'Nobody is stopped.'),
    exitCode: failed.length > 0 ? EXIT.failed : 0,
  };
}
