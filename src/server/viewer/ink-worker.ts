import { FOR_VIEW } from '../../protocol/wire.ts';
import { JobThread } from '../../ui/job-thread.ts';
import type { DrawJob } from '../../ui/surface.ts';

/** Ink caches every text that it has measured and never forgets one, so its thread is replaced now and then. */
const JOBS_FOR_EACH_WORKER = 4000;

/** Ink's thread, which turns a drawing into ANSI text. */
export const ink = new JobThread<DrawJob, string>('view.mjs', {
  maxJobs: JOBS_FOR_EACH_WORKER,
  // Level 1 is the terminal's sixteen colours. No other variable is passed, because some would switch Ink's modes.
  env: { FORCE_COLOR: '1' },
  resourceLimits: { maxYoungGenerationSizeMb: 2 },
});

// The server imports this file first, so that Ink loads on another core while the rest of the server loads.
if (process.argv.at(-1) === FOR_VIEW) ink.start();
