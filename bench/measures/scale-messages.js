import { echoPane } from '../loads/panes.js';
import { furnish } from '../loads/workplace.js';
import { JOURNAL_NOTE, queueMessages } from '../probes/journal.js';
import { atTenTimes } from '../probes/scale.js';

export default {
  ...atTenTimes({
    size: 100_000,
    noun: 'messages',
    async fill(session, count) {
      await furnish(session);
      await queueMessages(session, count);
      await session.open([echoPane('echo')]);
    },
    command: ['inbox'],
    key: 'l',
  }),
  note: JOURNAL_NOTE,
};
