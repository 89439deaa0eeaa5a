import { EventEmitter } from 'node:events';
import { type CommandRun, OFFICE_LIMITS, pushBounded } from '../protocol/office.ts';
import type { Members } from './members.ts';

const logs = new WeakMap<Members, CommandLog>();

export function commandLogOf(members: Members): CommandLog {
  if (!logs.has(members)) logs.set(members, new CommandLog().setMaxListeners(0));
  return logs.get(members)!;
}

/** The latest commands that members' hooks have reported. They are kept only in memory. */
class CommandLog extends EventEmitter<{ change: [] }> {
  readonly runs: CommandRun[] = [];

  /** Records the start of a command (a report without output) or its end. */
  note(report: Omit<CommandRun, 'at'>): void {
    // Copied, because a slice would keep the whole of a long command in memory.
    const run = { ...report, command: structuredClone(report.command.slice(0, OFFICE_LIMITS.commandLength)) };
    const begun = this.runs.findLast(
      ({ who, command, output }) => who === run.who && command === run.command && output === undefined,
    );
    if (begun && run.output !== undefined) Object.assign(begun, run);
    else pushBounded(this.runs, [{ ...run, at: Date.now() }], OFFICE_LIMITS.commands);
    this.emit('change');
  }
}
