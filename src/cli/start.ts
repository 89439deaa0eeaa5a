// The command's first file. It is the only one that is compiled at every start, so it holds nothing else.
import { loadBundle } from './load-bundle.ts';

loadBundle('main.cjs');
