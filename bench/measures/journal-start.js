import { JOURNAL_NOTE, timeInbox } from '../probes/journal.js';

export default {
  figures: { time: 'Starting the server with 10,000 messages, ms' },
  note: JOURNAL_NOTE,
  crewOnly: true,
  against: 'no messages',
  rounds: 1,
  run: (session) => timeInbox(session, true),
};
