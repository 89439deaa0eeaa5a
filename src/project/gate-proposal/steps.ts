import { type Checkout, isUnder } from './checkout.ts';
import { type Command, expand, type Leaf, leavesOf } from './commands/expand.ts';
import { mend } from './commands/mend.ts';
import { MANAGERS } from './commands/package-scripts.ts';
import type { Call } from './commands/shell.ts';
import type { Kind } from './commands/tools.ts';
import { unwrap } from './commands/wrappers.ts';
import type { Component } from './stacks/component.ts';
import { variablesFor } from './variables.ts';

/** Their commands mean something only inside their environment, so a script is replaced by the tools that it runs. */
const NEEDS_ENVIRONMENT = ['python', 'ruby'];
const WATCHES_BY_DEFAULT = /^(vitest(?!.* (--)?run\b)|(react-scripts|craco|vp) test)/;

/** A command that is fit for a gate. */
export interface Step {
  dir: string;
  text: string;
  kind: Extract<Kind, 'test' | 'check' | 'build'>;
  component: Component;
  /** The tools that it runs, each with the component that it works on. */
  work: Work[];
  /** It was taken out of a script that is not fit as a whole. */
  isExtract: boolean;
}

export interface Work extends Leaf {
  component: Component;
}

export interface Choice {
  steps: Step[];
  /** The file that they were found in. */
  source: string;
}

export interface Site {
  checkout: Checkout;
  components: Component[];
}

/** The call itself where all that it runs is fit for a gate, and otherwise those parts of it that are. */
export function stepsOf(site: Site, call: Call): Step[] {
  return fitParts(site, expand(site.checkout, call), false);
}

function fitParts(site: Site, command: Command, isExtract: boolean): Step[] {
  const { call, tool } = command;
  if (!call.standsAlone || site.checkout.below(call.dir).length === 0) return [];
  if (tool) return toolStep(site, command as Leaf, isExtract);
  const leaves = leavesOf(command);
  const work = leaves.flatMap((leaf) => workOf(site, leaf));
  const isFit =
    leaves.every((leaf) => leaf.tool.kind !== 'unfit') &&
    work.every(({ component, call }) => component.stack === 'other' || isAvailable(component, call));
  const { variables, words } = unwrap(call.words);
  const isManager = MANAGERS.includes(words[0]!);
  if (!isFit || (!isManager && work.some(({ component }) => NEEDS_ENVIRONMENT.includes(component.stack))))
    return beforeSideInstall(site, command.inner).flatMap((inner) => fitParts(site, inner, true));
  const isOfPackage = isManager || /^(turbo|nx|lerna|run-[sp]|npm-run-all2?|concurrently)$/.test(words[0]!);
  const own = isOfPackage
    ? (componentAt(site, 'node', call.dir)?.run(words) ?? (isManager ? words : undefined))
    : words;
  return own ? step(site, call, variables, own, work, isExtract) : [];
}

/** What follows an install in a folder that the gate does not prepare, such as a fixture's, would lack its packages. */
function beforeSideInstall({ components }: Site, commands: Command[]): Command[] {
  const isSideInstall = ({ call, tool }: Leaf) =>
    tool.name === 'install' && !components.some(({ dir }) => dir === call.dir);
  const at = commands.findIndex((command) => command.inner.some((inner) => inner.tool && isSideInstall(inner as Leaf)));
  return at < 0 ? commands : commands.slice(0, at);
}

function toolStep(site: Site, { call, tool }: Leaf, isExtract: boolean): Step[] {
  const { variables, wrappers, words } = unwrap(call.words);
  const mended = expand(site.checkout, { ...call, words: [...variables, ...mend(words)] }) as Leaf;
  if (!mended.tool || mended.tool.kind === 'unfit') return [];
  // What a script's name said of an unknown tool still holds.
  const known = tool.kind === 'unfit' ? mended.tool : tool;
  const [work] = workOf(site, { ...mended, tool: known });
  if (!work || (wrappers.some((name) => name.startsWith('python')) && work.component.stack !== 'python')) return [];
  const own = work.component.run(mend(words));
  return own ? step(site, call, variables, own, [work], isExtract) : [];
}

function step(
  { checkout }: Site,
  call: Call,
  inline: string[],
  words: string[],
  work: Work[],
  isExtract: boolean,
): Step[] {
  const kind = (['test', 'check', 'build'] as const).find((each) => work.some(({ tool }) => tool.kind === each));
  if (!kind) return [];
  const { component } = work.find(({ tool }) => tool.kind === kind)!;
  const watches = work.some((each) => WATCHES_BY_DEFAULT.test(unwrap(each.call.words).words.join(' ')));
  const variables = variablesFor(checkout, kind === 'test' ? call.env : {}, inline);
  const text = [
    ...(watches && !inline.some((word) => word.startsWith('CI=')) ? ['CI=true'] : []),
    ...variables,
    ...words,
  ].join(' ');
  return /\p{C}/u.test(text) ? [] : [{ dir: call.dir, text, kind, component, work, isExtract }];
}

function workOf(site: Site, leaf: Leaf): Work[] {
  const { kind, stack = 'other' } = leaf.tool;
  if (kind === 'idle' || kind === 'unknown' || kind === 'unfit') return [];
  const manifest = /--manifest-path[= ](\S+)/.exec(leaf.call.words.join(' '))?.[1];
  const component = componentAt(
    site,
    stack,
    manifest ? `${leaf.call.dir}/${manifest}`.replace(/^(\.\/)+/, '') : leaf.call.dir,
  );
  if (component) return [{ ...leaf, component }];
  // A tool that is run from above its component, such as `pytest backend`, or in a repository with no manifest for it.
  const others = site.components.filter((each) => each.stack === stack && isUnder(each.dir, leaf.call.dir));
  return others.length > 0 ? [] : [{ ...leaf, component: site.components.at(-1)! }];
}

function componentAt({ components }: Site, stack: string, dir: string): Component | undefined {
  return components.findLast((component) => component.stack === stack && isUnder(dir, component.dir));
}

/** A package's scripts have its programs. Other scripts need theirs on the machine. */
function isAvailable(component: Component, call: Call): boolean {
  return component.stack === 'node' || component.run(unwrap(call.words).words) !== undefined;
}
