import { addTokens, NO_TOKENS, type Tokens } from '../protocol/cost.ts';
import { type Digest, describeCost, describeLength, describeTurns } from '../protocol/digest.ts';
import { EXIT } from '../protocol/errors.ts';
import { type Deliveries, type Delivery, describeStatus, hasGoneWrong, isFinal } from '../protocol/messages.ts';
import type { Results, ServerOperation } from '../protocol/operations.ts';
import { formatAge, oneLine, plural } from '../protocol/text.ts';
import type { Outcome } from './outcome.ts';
import { table } from './table.ts';

const age = (since: number) => formatAge(Date.now() - since);
const farewell = (result: { farewell: string }) => ({ note: result.farewell });
const running = ({ id, note }: Results['proceed']) => ({ out: `Run ${id}: ${note}.\n` });
const listing = (head: string[], rows: string[][], empty: string) =>
  rows.length > 0 ? { out: table([head, ...rows]) } : { note: empty };

const FORMATS: { [Op in ServerOperation]?: (result: Results[Op]) => Outcome } = {
  dashboard: farewell,
  attach: farewell,
  summon: summoned,
  start: summoned,
  message: delivered,
  resend: delivered,
  reset: delivered,
  cancel: ({ deliveries: [message] }) => ({ out: `Cancelled ${message?.id}.\n` }),
  mute: ({ muted }) => ({ out: muted ? 'Messages are held for a minute.\n' : 'Messages are no longer held.\n' }),
  screen: ({ text }) => ({ out: text }),
  wait: ({ name, state, outcome, detail }) => ({
    note: outcome === 'failed' ? `${name} is ${state}, but its turn failed${detail ? `: ${detail}` : '.'}` : undefined,
  }),
  release: ({ name }) => ({ out: `Released ${name}.\n` }),
  clear: ({ released }) => ({ out: `Released ${plural(released.length, 'member')}.\n` }),
  stop: ({ stopped }) => ({
    out: `Stopped ${plural(stopped.length, 'member')}.${stopped.length > 0 ? ' crew resume brings them back.' : ''}\n`,
  }),
  register: ({ name, backend, pid }) => ({ out: `${name} is registered: ${backend}, process ${pid}.\n` }),
  deregister: ({ name, removed }) =>
    removed ? { out: `Deregistered ${name}.\n` } : { note: 'That registration has ended already.' },
  rename: ({ name }) => ({ out: `This crew is now named ${name}.\n` }),
  role: ({ role, card }) => ({ out: `crew: ${role ?? 'no role'}\n${card.replace(/^crew: [a-z ]+\. (.*)$/s, '$1\n')}` }),
  watchdog: ({ on }) => ({ out: on ? 'on\n' : 'off\n' }),
  // The stream is JSON lines whether or not --json is given.
  events: (events) => ({ value: undefined, out: events.map((event) => `${JSON.stringify(event)}\n`).join('') }),
  resume: ({ resumed, failed }) => ({
    out: resumed.length > 0 ? `Resumed ${resumed.join(', ')}.\n` : '',
    note:
      failed.map(({ name, reason }) => `crew: ${name} was not resumed: ${reason}`).join('\n') ||
      (resumed.length > 0 ? '' : 'Nobody is stopped.'),
    exitCode: failed.length > 0 ? EXIT.failed : 0,
  }),
  list: (members) =>
    listing(
      ['SLOT', 'NAME', 'CLIENT', 'ROLE', 'STATE', 'FOR', 'FOLDER'],
      members.map(({ slot, name, client, role, task, state, outcome, detail, since, cwd }) => {
        const remark = outcome ?? (detail && oneLine(detail, 60));
        return [
          String(slot || '-'),
          name,
          client,
          `${role ?? '-'} ${task ?? ''}`,
          remark ? `${state}: ${remark}` : state,
          age(since),
          cwd,
        ];
      }),
      'No members are running. Start one with crew summon NAME, or bring back stopped ones with crew resume.',
    ),
  inbox: (messages) =>
    listing(
      ['ID', 'AGE', 'FROM', 'TO', 'STATUS', 'TEXT'],
      messages.map((message) => {
        const { id, sentAt, from, label, to, text, files = [], status, reason } = message;
        const isLong = reason !== null && reason.length > 20;
        const about = `${isLong ? `(${reason}) ` : ''}${oneLine(text, 200)} ${files.join(' ')}`;
        return [
          id,
          age(sentAt),
          label ? `${from} (${label})` : from,
          to,
          isLong ? status : describeStatus(message),
          about,
        ];
      }),
      'No messages. Send one with crew message NAME TEXT.',
    ),
  status({ needs, unreachable }) {
    const { out, note } = listing(
      [...(unreachable ? ['CREW'] : []), 'KIND', 'WHO', 'FOR', 'WHAT'],
      needs.map(({ crew, kind, subject, since, text }) => [...(crew ? [crew] : []), kind, subject, age(since), text]),
      'Nothing needs you.',
    );
    const missed = unreachable?.map(({ crew, reason }) => `crew: ${crew} is left out. ${reason}`) ?? [];
    return { out, note: [...missed, note].filter(Boolean).join('\n') };
  },
  crews: (crews) => ({
    note: crews.flatMap(({ name, reason }) => (reason ? `${name}: ${reason}` : [])).join('\n'),
    ...listing(
      ['NAME', 'STATE', 'MEMBERS', 'WORKING', 'NEEDS', 'FOLDER'],
      crews.map(({ name, root, state, members, working, needs }) => [
        name,
        state,
        ...[members, working, needs].map((count) => (state === 'running' ? String(count) : '-')),
        root,
      ]),
      'This machine has no crews yet. Run crew in a project.',
    ),
  }),
  'station join': ({ station, crew, url, fault }) => ({
    out: `Joined ${url} as ${station}:${crew}.\n`,
    note: fault ?? undefined,
  }),
  'station list': stations,
  'station leave': ({ station, isWithdrawn }) => ({
    out: `This crew has left ${station}, and its credentials are deleted.\n`,
    note: isWithdrawn ? undefined : 'The NATS server could not be told, so the others list this crew as offline.',
  }),
  'station prepare': ({ stations }) => ({ out: `Ready for ${stations.join(', ')} to join.\n` }),
  digest,
  runs: (runs) =>
    'report' in runs
      ? { out: runs.report }
      : listing(
          ['RUN', 'MODE', 'STATUS', 'REQUEST', ''],
          runs.map(({ id, mode, status, request, note }) => [id, mode, status, request.slice(0, 50), note]),
          'No runs. Begin one with crew do REQUEST.',
        ),
  'hand-in': ({ document, result, isBuilder }) => ({
    out: `${document} is taken${result ? `: ${result}` : ''}. ${isBuilder ? 'Call done when the code is ready.' : 'End your turn.'}\n`,
  }),
  proceed: running,
  abandon: running,
  'second-opinion': running,
  owners: (assignments) =>
    listing(
      ['ID', 'WORKER', 'STATE', 'ITER', 'FILES', 'TASK'],
      assignments.map(({ id, worker, state, iterations, maxIterations, files, task }) => [
        id,
        worker,
        state,
        `${iterations}/${maxIterations}`,
        files.join(', '),
        task,
      ]),
      'Nobody holds any files. A coordinator hands them out with ASSIGN.',
    ),
  cost(costs) {
    const numbers = ({ input, output, cacheRead, cacheWrite, usd }: Tokens) => [
      ...[input, output, cacheRead, cacheWrite].map(String),
      usd?.toFixed(2) ?? '-',
    ];
    const rows = costs.map((cost) => [cost.member, cost.client, cost.task ?? '-', ...numbers(cost)]);
    if (rows.length > 1) rows.push(['total', '', '', ...numbers(costs.reduce<Tokens>(addTokens, NO_TOKENS))]);
    return listing(
      ['MEMBER', 'CLIENT', 'TASK', 'INPUT', 'OUTPUT', 'CACHE READ', 'CACHE WRITE', 'USD'],
      rows,
      'No client has recorded any tokens yet.',
    );
  },
};

export function formatResult<Op extends ServerOperation>(op: Op, result: Results[Op]): Outcome {
  return FORMATS[op]?.(result) ?? {};
}

function stations({ station, crew, fault, peers }: Results['station list']): Outcome {
  const rows = peers.map((peer) => [
    peer.station,
    peer.crew,
    peer.isOnline ? 'online' : 'offline',
    ...[peer.members, peer.needs].map(({ length }) => (peer.isOnline ? String(length) : '-')),
  ]);
  const own = [station, crew, fault ? 'here, offline' : 'here', '', ''];
  const out = table([['STATION', 'CREW', 'STATE', 'MEMBERS', 'NEEDS'], own, ...rows]);
  return fault ? { out, note: `crew: ${fault}`, exitCode: EXIT.unreachable } : { out };
}

function digest(away: Digest): Outcome {
  const cost = describeCost(away);
  const sections = Object.entries({
    Finished: [
      ...away.tasks.map(({ id, title, outcome }) => [id, `${outcome}: ${title}`]),
      ...away.turns.map((turn) => [turn.member, describeTurns(turn)]),
    ],
    'Waiting for you': away.needs.map(({ subject, text }) => [subject, text]),
    Cost: cost ? [[cost]] : [],
  }).flatMap(([title, rows]) => (rows.length > 0 ? `\n${title}\n${table(rows, '  ')}` : []));
  if (sections.length === 0) return { note: 'Nothing finished while you were away, and nothing waits.' };
  return { out: `Away for ${describeLength(away)}.\n${sections.join('')}` };
}

function summoned({ name, client, slot, deliveries, notes }: Results['summon']): Outcome {
  const out = `${name} is in slot ${slot}${client === 'command' ? '' : `, on ${client}`}.\n${deliveries.map(deliveryLine).join('')}`;
  return { out, note: notes.join('\n'), exitCode: deliveries.some(hasGoneWrong) ? EXIT.failed : 0 };
}

/** A partial delivery succeeds, and lists who was missed. */
function delivered({ deliveries }: Deliveries): Outcome {
  const lines = deliveries.map(deliveryLine).join('');
  return deliveries.every(hasGoneWrong) ? { note: lines.trimEnd(), exitCode: EXIT.failed } : { out: lines };
}

function deliveryLine(delivery: Delivery): string {
  const { id, to, status } = delivery;
  const mark = hasGoneWrong(delivery) ? '✗' : isFinal(delivery) || status === 'submitting' ? '✓' : '…';
  return `${oneLine(`${mark} ${id} to ${to}: ${status === 'submitting' ? 'submitting now' : describeStatus(delivery)}`, 2000)}\n`;
}
