import { createContext, Script } from 'node:vm';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { timeoutMs } from '../../protocol/limits.ts';
import { type MemberInfo, STATES, type State } from '../../protocol/members.ts';
import { member, timeout } from '../../protocol/params.ts';
import type { Call } from '../call.ts';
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

  run(args, call) {
    const limit = timeoutMs(args.timeout);
    return waitFor(args, call, limit === undefined ? undefined : performance.now() + limit);
  },

  format: ({ name, state, outcome, detail }) => ({
    note: outcome === 'failed' ? `${name} is ${state}, but its turn failed${detail ? `: ${detail}` : '.'}` : undefined,
  }),
});

type Wanted = { name: string; state?: State; text?: string; timeout?: number };

async function waitFor(wanted: Wanted, call: Call, deadline: number | undefined): Promise<MemberInfo> {
  const { name, state, text, timeout } = wanted;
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
    await member.until(() => isMet() || member.state === 'exited', deadline && deadline - performance.now(), signal);
  } finally {
    mailbox.off('advanced', onMail);
    member.off('change', onChange);
  }
  // Waking puts a new member in the place of a sleeping one.
  if (member.isGone && member.state === 'asleep' && app.members.find(name)) return waitFor(wanted, call, deadline);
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
}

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
