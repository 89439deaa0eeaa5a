// The command's entry point. Only this file is compiled at every start, so it does nothing but choose a bundle.
import { loadBundle } from './load-bundle.ts';

/** From `scripts/slices.js`: smaller bundles of the same command, each with the command lines that it can run. */
declare const SLICES: [bundle: string, pattern: string][];

const words = process.argv.slice(2);
const wantsHelp = words.some((word) => /^(--help|-\w*h\w*)$/.test(word));
const slice = !wantsHelp && SLICES.find(([, pattern]) => new RegExp(pattern).test(words.slice(0, 2).join(' ')));
loadBundle(slice ? slice[0] : 'main.cjs', (keep) => process.once('exit', keep));
