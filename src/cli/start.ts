// The command's first file. It is the only one that is compiled at every start, so it holds nothing else.
import { loadBundle } from './load-bundle.ts';

// These hooks run within an agent's turn, so they skip even the parser.
const hook = /^hook (scope|office|event)$/.exec(process.argv.slice(2).join(' '))?.[1];
loadBundle(hook ? `${hook}-hook.cjs` : 'main.cjs');
