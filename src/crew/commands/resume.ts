import { EXIT, messageOf } from '../../protocol/errors.ts';
import { member } from '../../protocol/params.ts';
import { environmentOf, requireAuthority } from '../call.ts';
import { serverCommand } from '../server-command.ts';
import { resumeMember } from './shared/resume.ts';

export default serverCommand({
  summary: 'Bring stopped and exited members back, each in its own conversation',
  topic: 'Members',
  params: { name: { ...member, required: false, help: 'Only this member' } },
  server: 'stored',

  async run({ name }, call) {
    const { members, runner } = call.app;
    const chosen = name === undefined ? members.roster.entries : [members.entryOf(name)];
    const entries = chosen.filter((entry) => !members.isRunning(entry.name));
    for (const entry of entries) requireAuthority(call, entry.name, 'resume');
    const result = {
      resumed: chosen.length > 0 ? [] : runner.paused,
      failed: [] as { name: string; reason: string }[],
    };
    await Promise.all(
      entries.map((entry) =>
        resumeMember(entry, call).then(
          () => result.resumed.push(entry.name),
          (error) => result.failed.push({ name: entry.name, reason: messageOf(error) }),
        ),
      ),
    );
    await runner.resume(environmentOf(call), name === undefined ? undefined : chosen[0]);
    return result;
  },

  format: ({ resumed, failed }) => ({
    out: resumed.length > 0 ? `Resumed ${resumed.join(', ')}.\n` : '',
    note:
      failed.map(({ name, reason }) => `crew: ${name} was not resumed: ${reason}`).join('\n') ||
      (resumed.length > 0 ? '' : 'Nobody is stopped.'),
    exitCode: failed.length > 0 ? EXIT.failed : 0,
  }),

  withoutServer: ({ name }) => (name === undefined ? { resumed: [], failed: [] } : undefined),
});
