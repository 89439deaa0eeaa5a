import { knownCrews } from '../../project/known-crews.ts';
import { sight } from '../../project/sightings.ts';
import type { Command } from '../../protocol/command.ts';
import { listing } from '../../protocol/table.ts';

export default {
  summary: "List this machine's crews",
  topic: 'Crews',
  params: {},
  doing: 'Asking the crews',

  async perform() {
    const sightings = await Promise.all(knownCrews(process.env).map(sight));
    const crews = sightings.map(({ name, root, state, reason, members, working, needs }) => {
      return { name, root, state, reason, members, working, needs: needs.length };
    });
    return {
      value: crews,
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
    };
  },
} satisfies Command;
