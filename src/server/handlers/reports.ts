import { CrewError } from '../../protocol/errors.ts';
import type { CrewEvent } from '../../protocol/events.ts';
import { DEFAULT_COUNT } from '../../protocol/operations/params.ts';
import { FAULT_NEED, NOTIFY_NEED } from '../../protocol/snapshot.ts';
import { addressOf, DROPPED_NEED } from '../../protocol/stations.ts';
import type { Handlers } from '../call.ts';
import { glanceOf } from '../snapshot.ts';

export const reportHandlers = {
  async status({ all }, { app }) {
    const { project, stations } = app;
    if (all) await stations.link?.ready;
    const remote = (all ? stations.peers : []).flatMap((peer) =>
      peer.needs.map((need) => ({ ...need, crew: addressOf(peer) })),
    );
    return { crew: project.name, needs: [...app.needs, ...remote] };
  },

  glance({ follow }, call) {
    const glance = glanceOf(call.app);
    call.letGo();
    return follow ? call.app.statusSubscribers.serve(call, glance) : glance;
  },

  async digest(_, { app }) {
    await app.usage.update();
    return app.absence.digest;
  },

  owners: (_, { app }) => app.roles.assignments.open,

  async cost(_, { app }) {
    await app.usage.update();
    return app.usage.costs;
  },

  events({ count = DEFAULT_COUNT, follow }, { app, send, signal }) {
    const recent = app.eventLog.recent(count);
    if (!follow) return recent;
    return new Promise<CrewEvent[]>((resolve, reject) => {
      const pass = (event: CrewEvent) => {
        if (send({ output: `${JSON.stringify(event)}\n` })) return;
        reject(new CrewError('Events were not read fast enough, so the stream was closed.', 'failed'));
        end();
      };
      const end = () => {
        app.eventLog.off('event', pass);
        app.off('stopping', end);
        resolve([]);
      };
      app.eventLog.on('event', pass);
      app.on('stopping', end);
      signal.addEventListener('abort', end);
      recent.forEach(pass);
    });
  },

  whoami(_, { actor, member }) {
    const { permissions = 'normal', role, task, round, run } = (actor.kind === 'member' && member?.entry) || {};
    const mayWrite = permissions !== 'read-only' && role !== 'tester';
    return {
      ...actor,
      mayWrite,
      mayStaff: mayWrite && permissions !== 'strict' && role !== 'worker' && !task && !run,
      task,
      round,
    };
  },

  /** What "yes" and "no" mean for each kind of need. */
  async answer({ id, approve = false }, { app }) {
    const { requests, mail, members } = app;
    const message = mail.mailbox.find(id.replace(/^held /, ''));
    if (id.startsWith('request')) await requests.answer(id, approve);
    else if (id === NOTIFY_NEED) app.notifier.dismiss();
    else if (id === FAULT_NEED) app.uncaught.dismiss();
    else if (id === DROPPED_NEED) app.stations.dismissDropped();
    else if (id.startsWith('loop ') && approve) mail.loops.resume(id.slice('loop '.length));
    else if (id.startsWith('held ') && message && approve) {
      // The person vouches for a box that crew cannot read.
      const member = members.get(message.to);
      member.pane.guard.hasDraft = false;
      mail.deliveryTo(member).wake();
    } else if (message) mail.mailbox.flag(message, false);
    return null;
  },
} satisfies Partial<Handlers>;
