import { CrewError } from '../../protocol/errors.ts';
import { plural } from '../../protocol/text.ts';
import { requireNoMember } from '../call.ts';
import { serverCommand } from '../server-command.ts';

export default serverCommand({
  summary: 'Release every member; queued messages are kept',
  topic: 'Members',
  params: {},
  server: 'stored',

  async run(_, call) {
    const { members, externals } = call.app;
    requireNoMember(call, 'release every member');
    const { entries } = members.roster;
    const outside = externals.all;
    externals.remove(outside);
    await members.release(entries, true);
    if (members.roster.entries.length + externals.all.length > 0 || !members.isEmpty) {
      throw new CrewError(
        'Members joined or left meanwhile, so the crew may not be empty. Run crew clear again.',
        'failed',
      );
    }
    return { released: [...entries, ...outside].map(({ name }) => name) };
  },

  format: ({ released }) => ({ out: `Released ${plural(released.length, 'member')}.\n` }),

  withoutServer: () => ({ released: [] }),
});
