import { createContext, Script } from 'node:vm';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { timeoutMs } from '../../protocol/limits.ts';
import { STATES } from '../../protocol/members.ts';
import { member, timeout } from '../../protocol/params.ts';
import type { Member } from '../member.ts';
import { serverCommand } from '../server-command.ts';
import { describeMember, requireReadable } from './shared/members.ts';

/** A pattern that backtracks for ever would freeze the server. */
const MATCH_LIMIT_MS = 250;

export default serverCommand({
  summary: 'Wait for a state or for text on the screen; by default, until idle with no mail waiting',
  topic: 'Members',
  params: {
    name: member,
    state: { type: 'string', value: 'S', choices: STATES, help: 'The state' },
    text: { type: 'string', value: 'REGEX', help: 'A JavaScript regular expression; ^ and $ match at lines' },
    timeout,
  },
  examples: ['crew wait flint --timeout 600', 'crew wait web --text "ready in \\d+ ms"'],
  server: 'running',
  isRepeatable: true,
  isTool: true,

  async run({ name, state, text, timeout }, call) {
    const { app, signal, send } = call;
    const member = app.members.get(name);
    if (text !== undefined) requireReadable(call, member.entry);
    await member.pane.look();
    const { mailbox } = app.mail;
    const showsText = text === undefined ? () => true : matcher(text, member);
    const isAtRest = () => ['idle', 'asleep'].includes(member.state) && !app.mail.isDelivering(member);
    const isMet = () => (state ? member.state === state : text !== undefined || isAtRest()) && showsText();
    if (!state && text === undefined && member.adapter.kind === 'shell') {
      throw new CrewError(
        `${member.name} is a shell, which is never known to be idle. Wait for --text or --state exited.`,
      );
    }
    const onChange = () =>
      member.isAsking && !isMet() && send({ remark: `${member.name} waits for the person: ${member.info.detail}` });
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

  format: ({ name, state, outcome, detail }) => ({
    note: outcome === 'failed' ? `${name} is ${state}, but its turn failed${detail ? `: ${detail}` : '.'}` : undefined,
  }),
});

function matcher(source: string, member: Member): () => boolean {
  const scope = { pattern: compile(source), text: '' };
  const script = new Script('pattern.test(text)');
  createContext(scope);
  return () => {
    scope.text = member.pane.unwrappedText;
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
