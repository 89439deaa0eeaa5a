import { CrewError } from '../../protocol/errors.ts';
import { PERSON } from '../../protocol/members.ts';
import type { Call, Handlers } from '../call.ts';

export const viewHandlers = {
  async dashboard({ noResize = false, leadClient }, call) {
    const person = asViewer(call);
    const lead = leadClient === undefined ? undefined : await call.run('start', { client: leadClient }, person);
    // For the digest: turns under way have spent tokens that are not counted yet.
    await call.app.usage.update(call.app.members.all.flatMap(({ state, entry }) => (state === 'idle' ? [] : entry)));
    return call.app.viewers.open({ ...call, ...person }, { noResize, focus: lead?.name, isAttached: false });
  },

  attach({ name, noResize = false }, call) {
    const focus = call.app.members.get(name).name;
    return call.app.viewers.open({ ...call, ...asViewer(call) }, { noResize, focus, isAttached: true });
  },
} satisfies Partial<Handlers>;

/** Whoever types at a real terminal is the person, even if an agent's markers are about. A pane is not such a terminal. */
function asViewer({ member, link }: Call): Pick<Call, 'actor'> {
  if (!link) throw new CrewError('A view needs a terminal.');
  if (member)
    throw new CrewError(
      `This is ${member.name}'s pane, inside the crew already. Use the dashboard's keys, or another terminal.`,
    );
  return { actor: PERSON };
}
