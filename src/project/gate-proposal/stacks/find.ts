import { posix } from 'node:path';
import { isUnder } from '../checkout.ts';
import { workspacesOf } from '../commands/package-json.ts';
import { findCargo } from './cargo.ts';
import type { Component, Place } from './component.ts';
import { findGo } from './go.ts';
import { findJvm } from './jvm.ts';
import { findNode } from './node.ts';
import { findOther } from './other.ts';
import { findPython } from './python.ts';
import { findRuby } from './ruby.ts';

/** A deeper folder is part of `verify` only if a workflow works in it. */
const MAX_DEPTH = 2;
const FINDERS = [findNode, findPython, findGo, findCargo, findJvm, findRuby];
const MANIFEST =
  /^([\w.@ -]+\/)+(package\.json|pyproject\.toml|setup\.py|manage\.py|requirements\.txt|go\.mod|Cargo\.toml|pom\.xml|(build|settings)\.gradle(\.kts)?|Gemfile)$/;
const NOT_THE_PRODUCT =
  /(^|[/_-])(\.[^/]*|_[^/]*|examples?|samples?|demos?|tests?|testdata|e2e|fixtures?|bench\w*|fuzz|vendor|third.party|deps|node_modules|templates?|playground)([/_-]|$)/i;
const BESIDE_THE_PRODUCT = /(^|[/_-])(docs?|website|site|scripts|tools)([/_-]|$)/i;

type Repository = Omit<Place, 'dir'>;

/** Each main component of the repository, as a list of the environments that it could run in. */
export function findComponents(place: Repository, dirsInCi: string[]): Component[][] {
  const isMain = (dir: string) =>
    (dir.split('/').length <= MAX_DEPTH || dirsInCi.includes(dir)) && !BESIDE_THE_PRODUCT.test(dir);
  return [...componentsWhere(place, isMain), findOther({ ...place, dir: '.' })];
}

/** The components that are too deep to be main ones, or that stand beside the product, such as its website. */
export function findSideComponents(place: Repository, main: Component[]): Component[] {
  return componentsWhere(place, () => true)
    .map((ways) => ways[0]!)
    .filter(({ dir, stack }) => !main.some((each) => each.dir === dir && each.stack === stack));
}

function componentsWhere(place: Repository, isWanted: (dir: string) => boolean): Component[][] {
  const { checkout } = place;
  const below = checkout.files.filter((path) => MANIFEST.test(path)).map(posix.dirname);
  const dirs = ['.', ...new Set(below.filter((dir) => isWanted(dir) && !NOT_THE_PRODUCT.test(dir)).sort())];
  const found: Component[][] = [];
  const covers = (outer: Component, inner: Component) =>
    outer.stack === inner.stack &&
    isUnder(inner.dir, outer.dir) &&
    (outer.stack === 'node' ? workspacesOf(checkout, outer.dir).includes(inner.dir) : !/^(go|ruby)$/.test(outer.stack));
  for (const dir of dirs)
    for (const find of FINDERS) {
      const ways = find({ ...place, dir });
      if (ways[0] && !found.some(([outer]) => covers(outer!, ways[0]!))) found.push(ways);
    }
  return found;
}
