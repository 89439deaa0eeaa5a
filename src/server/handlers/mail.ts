import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { isWithin, locateInProject, resolveLinks } from '../../core/ownership.ts';
import { takeHookEvent } from '../../crew/hooks.ts';
import { splitTarget } from '../../crew/mail/addresses.ts';
import { OUTSIDE_AGENT, PERSON } from '../../protocol/members.ts';
import { deliveryOf } from '../../protocol/messages.ts';
import { DEFAULT_COUNT } from '../../protocol/operations/params.ts';
import { type Call, type Handlers, isConfined, requirePerson } from '../call.ts';

export const mailHandlers = {
  async message(args, call) {
    const { app, actor: sender, cwd, signal } = call;
    for (const path of args.file ?? []) requireReadable(call, resolveLinks(resolve(cwd, path)));
    return { deliveries: await app.switchboard.send(args, { sender, cwd, signal }) };
  },

  async deliver({ sender: name, target, ...letter }, { app, cwd, signal }) {
    const sender = name === PERSON.name ? PERSON : { ...OUTSIDE_AGENT, name };
    return { deliveries: await app.switchboard.deliver(splitTarget(target), letter, { sender, cwd, signal }) };
  },

  /** A member sees its own mail; anyone else sees all. */
  inbox({ count = DEFAULT_COUNT }, { app, actor }) {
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

  'hook event': async ({ event = '' }, { app, member }) => ({
    reply: member ? await takeHookEvent(event, member, app) : '',
  }),

  'hook next': async (_, { app, member, signal }) => ({
    text: member ? await app.post.courierOf(member).listen(signal) : null,
  }),
} satisfies Partial<Handlers>;

/** Attaching a file would otherwise be a way to read what a member's client would have asked about. */
function requireReadable(call: Call, path: string): void {
  if (!isConfined(call) || locateInProject(call.app.project, path)) return;
  const { entry, env } = call.member!;
  if (![entry.cwd, env.TMPDIR ?? tmpdir()].some((dir) => isWithin(path, resolveLinks(dir))))
    requirePerson(call, `attach ${path}, which is outside the project`);
}
