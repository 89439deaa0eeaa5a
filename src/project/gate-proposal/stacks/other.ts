import { makefileIn } from '../commands/makefile.ts';
import { type Finder, isInstalled } from './component.ts';

/** Stands for the code at the root that no other stack accounts for. */
export const findOther: Finder = ({ checkout, dir, env }) => [
  {
    stack: 'other',
    dir,
    manifest: makefileIn(checkout, dir) ?? '',
    prepare: [],
    tests: [],
    checks: [],
    run: (words) => (words[0]!.includes('/') || isInstalled(words[0]!, env) ? words : undefined),
  },
];
