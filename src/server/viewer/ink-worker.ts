import { FOR_VIEW } from '../../protocol/wire.ts';
import { JobThread } from '../../ui/job-thread.ts';
import type { Job } from '../../ui/surface.ts';

/** Ink caches every text that it has measured and never forgets one, so its thread is replaced now and then. */
const JOBS_FOR_EACH_WORKER = 4000;

/** Ink's thread, which turns a drawing into ANSI text. */
export const ink = new JobThread<Job, string>('view.mjs', {
  maxJobs: JOBS_FOR_EACH_WORKER,
  // Its own environment: level 1 is the terminal's sixteen colours, and nothing else there may switch Ink's modes.
  env: { FORCE_COLOR: '1' },
  resourceLimits: { maxYoungGenerationSizeMb: 2 },
});

// The server imports this first, so that Ink loads on another core while the rest of it does.
if (process.argv.at(-1) === FOR_VIEW) ink.start();
