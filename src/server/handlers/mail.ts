import { deliveryOf } from '../../protocol/messages.ts';
import { type Handlers, timeoutMs } from '../call.ts';

const INBOX_COUNT = 50;

export const mailHandlers = {
  async message(args, { app, actor, signal }) {
    const { wait, timeout } = args;
    const sent = app.post.send(actor, args);
    if (wait || timeout !== undefined)
      await app.post.settled(sent, signal, timeout === undefined ? undefined : timeoutMs(timeout));
    return { deliveries: sent.map(deliveryOf) };
  },

  /** A member sees its own mail; anyone else sees all. */
  inbox({ count = INBOX_COUNT }, { app, actor }) {
    const visible = app.post.mailbox.all.filter(
      ({ from, to }) => actor.kind !== 'member' || [from, to].includes(actor.name),
    );
    return visible.slice(Math.max(0, visible.length - count));
  },

  cancel: ({ id }, { app, actor }) => ({ deliveries: [deliveryOf(app.post.cancel(id, actor))] }),

  resend: ({ id }, { app, actor }) => ({ deliveries: app.post.resend(id, actor).map(deliveryOf) }),

  mute(_, { app }) {
    app.post.toggleMute();
    return { muted: app.post.isMuted };
  },
} satisfies Partial<Handlers>;
