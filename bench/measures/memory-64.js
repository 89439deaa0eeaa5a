import { MEMORY_NOTE, weighFullPanes } from '../probes/memory.js';

export default {
  figures: { memory: 'Memory, 64 panes of 10,000 lines, MB' },
  note: MEMORY_NOTE,
  rounds: 1,
  run: (session) => weighFullPanes(session, 64),
};
