import { resolve } from 'node:path';
import { takeHookEvent } from '../../crew/hooks.ts';
import { splitTarget } from '../../crew/mail/addresses.ts';
import { requireAttachable } from '../../crew/mail/attachable.ts';
import { OUTSIDE_AGENT, PERSON } from '../../protocol/members.ts';
import { deliveryOf } from '../../protocol/messages.ts';
import { DEFAULT_COUNT } from '../../protocol/operations/params.ts';
import type { Handlers } from '../call.ts';

export const mailHandlers = {
  async message(args, call) {
    const { app, actor: sender, cwd, signal } = call;
    for (const path of args.file ?? []) await requireAttachable(call, resolve(cwd, path));
    return { deliveries: await app.messageRouter.send(args, { sender, cwd, signal }) };
  },

  async deliver({ sender: name, target, ...letter }, { app, cwd, signal }) {
    const sender = name === PERSON.name ? PERSON : { ...OUTSIDE_AGENT, name };
    return { deliveries: await app.messageRouter.deliver(splitTarget(target), letter, { sender, cwd, signal }) };
  },

  /** A member sees its own mail; anyone else sees all. */
  inbox({ count = DEFAULT_COUNT }, { app, actor }) {
    const visible = app.mail.mailbox.all.filter(
      ({ from, to }) => actor.kind !== 'member' || [from, to].includes(actor.name),
    );
    return visible.slice(Math.max(0, visible.length - count));
  },

  cancel: ({ id }, { app, actor }) => ({ deliveries: [deliveryOf(app.mail.cancel(id, actor))] }),

  resend: ({ id }, { app, actor }) => ({ deliveries: app.mail.resend(id, actor).map(deliveryOf) }),

  mute(_, { app }) {
    app.mail.toggleMute();
    return { muted: app.mail.isMuted };
  },

  'hook event': async ({ event = '' }, { app, member }) => ({
    reply: member ? await takeHookEvent(event, member, app) : null,
  }),

  'hook next': async (_, { app, member, signal }) => ({
    text: member ? await app.mail.deliveryTo(member).listen(signal) : null,
  }),
} satisfies Partial<Handlers>;
