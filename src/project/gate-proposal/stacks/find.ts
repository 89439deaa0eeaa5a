// Finds the components of a repository, by asking each stack about each folder that has a manifest.

import { posix } from 'node:path';
import { isWithin } from '../../../base/inside.ts';
import { makefileIn } from '../commands/makefile.ts';
import { workspacesOf } from '../commands/package-scripts.ts';
import type { StackName } from '../commands/tools.ts';
import { findCargo } from './cargo.ts';
import { type Component, type Finder, isInstalled, type SearchPlace } from './component.ts';
import { findGo } from './go.ts';
import { findJvm } from './jvm.ts';
import { findNode } from './node.ts';
import { findPython } from './python.ts';
import { findRuby } from './ruby.ts';

/** A deeper folder is part of `verify` only if a workflow works in it. */
const MAX_DEPTH = 2;
const FINDERS = { node: findNode, python: findPython, go: findGo, cargo: findCargo, jvm: findJvm, ruby: findRuby };
const MANIFEST =
  /^([\w.@ -]+\/)+(package\.json|pyproject\.toml|setup\.py|manage\.py|requirements\.txt|go\.mod|Cargo\.toml|pom\.xml|(build|settings)\.gradle(\.kts)?|Gemfile)$/;
const NOT_THE_PRODUCT =
  /(^|[/_-])(\.[^/]*|_[^/]*|examples?|samples?|demos?|tests?|testdata|e2e|fixtures?|bench\w*|fuzz|vendor|third.party|deps|node_modules|templates?|playground)([/_-]|$)/i;
const BESIDE_THE_PRODUCT = /(^|[/_-])(docs?|website|site|scripts|tools)([/_-]|$)/i;

type RootPlace = Omit<SearchPlace, 'dir'>;

/** The main components. Each is a list of variants, one for each environment that it could run in. */
export function findComponents(place: RootPlace, dirsInCi: string[]): Component[][] {
  const isMain = (dir: string) =>
    (dir.split('/').length <= MAX_DEPTH || dirsInCi.includes(dir)) && !BESIDE_THE_PRODUCT.test(dir);
  return [...componentsWhere(place, isMain), [otherCode(place)]];
}

/** The components that are too deep to be main ones, or that stand beside the product, such as its website. */
export function findSideComponents(place: RootPlace, main: Component[]): Component[] {
  return componentsWhere(place, () => true)
    .map((variants) => variants[0]!)
    .filter(({ dir, stack }) => !main.some((each) => each.dir === dir && each.stack === stack));
}

function componentsWhere(place: RootPlace, isWanted: (dir: string) => boolean): Component[][] {
  const { repo } = place;
  const below = repo.files.filter((path) => MANIFEST.test(path)).map(posix.dirname);
  const dirs = ['.', ...new Set(below.filter((dir) => isWanted(dir) && !NOT_THE_PRODUCT.test(dir)).sort())];
  const found: Component[][] = [];
  const covers = (outer: Component, inner: Component) =>
    outer.stack === inner.stack &&
    isWithin(inner.dir, outer.dir) &&
    (outer.stack === 'node' ? workspacesOf(repo, outer.dir).includes(inner.dir) : !/^(go|ruby)$/.test(outer.stack));
  for (const dir of dirs)
    for (const [stack, find] of Object.entries(FINDERS) as [StackName, Finder][]) {
      const variants = [find({ ...place, dir }) ?? []].flat().map((each) => ({ ...each, stack, dir }));
      if (variants[0] && !found.some(([outer]) => covers(outer!, variants[0]!))) found.push(variants);
    }
  return found;
}

/** The component for code at the root that belongs to no known stack. */
function otherCode({ repo, env }: RootPlace): Component {
  return {
    stack: 'other',
    dir: '.',
    manifest: makefileIn(repo, '.') ?? '',
    prepare: [],
    tests: [],
    checks: [],
    run: (words) => (words[0]!.includes('/') || isInstalled(words[0]!, env) ? words : undefined),
  };
}
