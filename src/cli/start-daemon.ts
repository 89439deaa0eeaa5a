// The entry point of the server and of the terminal host. Its first argument is the path of the bundle to run.
import { basename } from 'node:path';
import { loadBundle } from './load-bundle.ts';

/** By then the code that every start needs has run. What is called later would only cost the next start memory. */
const STARTED_MS = 1000;

// The bundle sees the arguments that it would have if Node had run it directly.
process.argv.splice(1, 1);
loadBundle(basename(process.argv[1]!), (keep) => setTimeout(keep, STARTED_MS).unref());
