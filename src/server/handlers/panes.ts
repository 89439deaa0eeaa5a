import { createContext, Script } from 'node:vm';
import type { Member } from '../../crew/member.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { normalizeKey } from '../../protocol/key-names.ts';
import { timeoutMs } from '../../protocol/limits.ts';
import { PERSON } from '../../protocol/members.ts';
import type { Args } from '../../protocol/operations.ts';
import { keyNamed } from '../../pty/keys.ts';
import { type Call, type Handlers, isConfined } from '../call.ts';
import { describeMember } from '../snapshot.ts';

/** A pattern that backtracks for ever would freeze every pane. */
const MATCH_LIMIT_MS = 250;

export const paneHandlers = {
  screen(args, call) {
    const member = call.app.members.get(args.name);
    requireReadable(call, member);
    return { name: member.name, text: screenText(member, args) };
  },

  keys({ name, key: words }, { app }) {
    const member = app.members.get(name);
    if (member.state === 'exited')
      throw new CrewError(`${member.name} has exited. crew resume ${member.name} brings it back.`, 'failed');
    for (const word of words) {
      const key = normalizeKey(word);
      const isTaken = member.pane.type(key && [...word].length > 1 ? keyNamed(key) : { type: 'text', text: word });
      if (!isTaken)
        throw new CrewError(`Too much input is waiting for ${member.name}; the rest was dropped.`, 'failed');
    }
    return { name: member.name };
  },

  async wait({ name, state, text, timeout }, call) {
    const { app, signal, send } = call;
    const member = app.members.get(name);
    if (text !== undefined) requireReadable(call, member);
    const { mailbox } = app.mail;
    const showsText = text === undefined ? () => true : matcher(text, member);
    const isAtRest = () => member.state === 'idle' && !app.mail.isDelivering(member);
    const isMet = () => (state ? member.state === state : text !== undefined || isAtRest()) && showsText();
    if (!state && text === undefined && member.adapter.kind === 'shell') {
      throw new CrewError(
        `${member.name} is a shell, which is never known to be idle. Wait for --text or --state exited.`,
      );
    }
    const onChange = () =>
      member.pane.guard.isDialogOpen() &&
      !isMet() &&
      send({ remark: `${member.name} waits for the person: ${member.info.detail}` });
    const onMail = () => member.emit('activity');
    mailbox.on('advanced', onMail);
    member.on('change', onChange);
    onChange();
    try {
      await member.until(() => isMet() || member.state === 'exited', timeoutMs(timeout), signal);
    } finally {
      mailbox.off('advanced', onMail);
      member.off('change', onChange);
    }
    if (member.isGone) throw new CrewError(`${member.name} was released or stopped meanwhile.`, 'failed');
    if (isMet()) return describeMember(app, member);
    if (member.state === 'exited')
      throw new CrewError(
        `${member.name} has exited (${member.info.detail}). crew resume ${member.name} brings it back.`,
        'failed',
      );
    throw new CrewError(
      `Timed out after ${timeout} s: ${member.name} is ${member.state}${text ? `, and shows no match for /${text}/` : ''}. See crew screen ${member.name}.`,
      'failed',
    );
  },

  interrupt(_, { app }) {
    const working = app.members.all.filter(({ state, adapter }) => state === 'working' && adapter.kind !== 'shell');
    for (const { pane } of working) pane.type(keyNamed('escape'));
    return { interrupted: working.map(({ name }) => name) };
  },
} satisfies Partial<Handlers>;

/** The person's shell shows things that a member's client would have had to ask for. */
function requireReadable(call: Call, { name, adapter, entry }: Member): void {
  if (isConfined(call) && adapter.kind === 'shell' && entry.summonedBy === PERSON.name)
    throw new CrewError(`${name} is the person's own shell. Ask them for what you need from it.`, 'failed');
}

/** The screen row for row. History has its wrapped lines joined. */
function screenText({ pane: { screen } }: Member, { lines: count, all, noTrim }: Args<'screen'>): string {
  if (count !== undefined && !Number.isInteger(count)) throw new CrewError('-n takes a whole number of lines.');
  const tidy = (lines: string[]) => {
    if (noTrim) return lines;
    const trimmed = lines.map((line) => line.trimEnd());
    return trimmed.slice(0, trimmed.findLastIndex(Boolean) + 1);
  };
  let lines = tidy(screen.view().lines);
  if (all || (count ?? 0) > lines.length)
    lines = tidy(
      screen
        .snapshot()
        .map(({ text }) => text)
        .join('')
        .split('\n')
        .slice(0, -1),
    );
  return lines
    .slice(Math.max(0, lines.length - (count ?? lines.length)))
    .map((line) => `${line}\n`)
    .join('');
}

function matcher(source: string, member: Member): () => boolean {
  const scope = { pattern: compile(source), text: '' };
  const script = new Script('pattern.test(text)');
  createContext(scope);
  return () => {
    scope.text = member.pane.screen.unwrappedText();
    try {
      return script.runInContext(scope, { timeout: MATCH_LIMIT_MS }) as boolean;
    } catch {
      throw new CrewError(`/${source}/ takes too long to match. Use a simpler pattern.`);
    }
  };
}

function compile(source: string): RegExp {
  try {
    return new RegExp(source, 'm');
  } catch (error) {
    throw new CrewError(`${messageOf(error)}. Put a backslash before signs such as ( and [.`);
  }
}
