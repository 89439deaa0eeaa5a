// Turns the calls of a script or a CI job into steps that a gate can run.

import { isWithin } from '../../base/inside.ts';
import { adaptForGate, variablesFor } from './commands/adapt.ts';
import { type CallTree, expand, type LeafCall, leavesOf } from './commands/expand.ts';
import { MANAGERS } from './commands/package-scripts.ts';
import { type ShellCall, unwrap } from './commands/shell.ts';
import type { DevToolKind } from './commands/tools.ts';
import type { RepoFiles } from './repo-files.ts';
import type { Component } from './stacks/component.ts';

/** These stacks' tools work only in the gate's environment, so a script is replaced by the tools that it runs. */
const NEEDS_ENVIRONMENT = ['python', 'ruby'];
const WATCHES_BY_DEFAULT = /^(vitest(?!.* (--)?run\b)|(react-scripts|craco|vp) test)/;

/** Tests that need a browser, a service or a long time. A gate gets them only if the project has no other tests. */
export const HEAVY =
  /e2e|end-to-end|integration|browser|playwright|cypress|smoke|acceptance|conformance|external|bench|perf\b/i;

/** A command that is fit for a gate. */
export interface GateStep {
  dir: string;
  text: string;
  kind: Extract<DevToolKind, 'test' | 'check' | 'build'>;
  component: Component;
  /** The tools that the step runs. */
  work: ComponentCall[];
  /** The step was taken out of a script that is not fit as a whole. */
  isExtract: boolean;
}

/** One call of a tool, with the component that the tool works on. */
export interface ComponentCall extends LeafCall {
  component: Component;
}

export interface ChosenSteps {
  steps: GateStep[];
  /** The file that the steps were found in. */
  source: string;
}

export interface Codebase {
  repo: RepoFiles;
  components: Component[];
}

/** The call as one step, if all that it runs is fit for a gate. Otherwise the parts of the call that are fit. */
export function stepsOf(codebase: Codebase, call: ShellCall): GateStep[] {
  return fitParts(codebase, expand(codebase.repo, call), false);
}

function fitParts(codebase: Codebase, command: CallTree, isExtract: boolean): GateStep[] {
  const { call, tool } = command;
  if (!call.standsAlone || codebase.repo.below(call.dir).length === 0) return [];
  if (tool) return toolStep(codebase, command as LeafCall, isExtract);
  const leaves = leavesOf(command);
  const work = leaves.flatMap((leaf) => workOf(codebase, leaf));
  const isFit =
    leaves.every((leaf) => leaf.tool.kind !== 'unfit') &&
    work.every(({ component, call }) => component.stack === 'other' || isAvailable(component, call));
  const { words } = unwrap(call.words);
  const isManager = MANAGERS.includes(words[0]!);
  if (!isFit || (!isManager && work.some(({ component }) => NEEDS_ENVIRONMENT.includes(component.stack))))
    return beforeSideInstall(codebase, command.inner).flatMap((inner) => fitParts(codebase, inner, true));
  const isOfPackage = isManager || /^(turbo|nx|lerna|run-[sp]|npm-run-all2?|concurrently)$/.test(words[0]!);
  const own = isOfPackage
    ? (componentAt(codebase, 'node', call.dir)?.run(words) ?? (isManager ? words : undefined))
    : words;
  return own ? step(codebase.repo, call, own, work, isExtract) : [];
}

/** Cuts a script at an install in a folder that the gate does not prepare, since later commands would lack those packages. */
function beforeSideInstall({ components }: Codebase, commands: CallTree[]): CallTree[] {
  const isSideInstall = ({ call, tool }: LeafCall) =>
    tool.name === 'install' && !components.some(({ dir }) => dir === call.dir);
  const at = commands.findIndex((command) =>
    command.inner.some((inner) => inner.tool && isSideInstall(inner as LeafCall)),
  );
  return at < 0 ? commands : commands.slice(0, at);
}

function toolStep(codebase: Codebase, { call, tool }: LeafCall, isExtract: boolean): GateStep[] {
  const { variables, wrappers, words } = unwrap(call.words);
  const adapted = expand(codebase.repo, { ...call, words: [...variables, ...adaptForGate(words)] }) as LeafCall;
  if (!adapted.tool || adapted.tool.kind === 'unfit') return [];
  // Keep the kind that an unknown tool got from its script's name.
  const known = tool.kind === 'unfit' ? adapted.tool : tool;
  const [work] = workOf(codebase, { ...adapted, tool: known });
  if (!work || (wrappers.some((name) => name.startsWith('python')) && work.component.stack !== 'python')) return [];
  const own = work.component.run(adaptForGate(words));
  return own ? step(codebase.repo, call, own, [work], isExtract) : [];
}

/** The step that runs `own` in place of the call's words. None if it proves nothing, or cannot be shown safely. */
function step(repo: RepoFiles, call: ShellCall, own: string[], work: ComponentCall[], isExtract: boolean): GateStep[] {
  const kind = (['test', 'check', 'build'] as const).find((each) => work.some(({ tool }) => tool.kind === each));
  if (!kind) return [];
  const { component } = work.find(({ tool }) => tool.kind === kind)!;
  const watches = work.some((each) => WATCHES_BY_DEFAULT.test(unwrap(each.call.words).words.join(' ')));
  const inline = unwrap(call.words).variables;
  const variables = variablesFor(repo, kind === 'test' ? call.env : {}, inline);
  const noWatch = watches && !inline.some((word) => word.startsWith('CI=')) ? ['CI=true'] : [];
  const text = [...noWatch, ...variables, ...own].join(' ');
  return /\p{C}/u.test(text) ? [] : [{ dir: call.dir, text, kind, component, work, isExtract }];
}

function workOf(codebase: Codebase, leaf: LeafCall): ComponentCall[] {
  const { kind, stack = 'other' } = leaf.tool;
  if (kind === 'idle' || kind === 'unknown' || kind === 'unfit') return [];
  const manifest = /--manifest-path[= ](\S+)/.exec(leaf.call.words.join(' '))?.[1];
  const path = manifest ? `${leaf.call.dir}/${manifest}`.replace(/^(\.\/)+/, '') : leaf.call.dir;
  const component = componentAt(codebase, stack, path);
  if (component) return [{ ...leaf, component }];
  // A tool that is run from above its component, such as `pytest backend`, or in a repository with no manifest for it.
  const others = codebase.components.filter((each) => each.stack === stack && isWithin(each.dir, leaf.call.dir));
  return others.length > 0 ? [] : [{ ...leaf, component: codebase.components.at(-1)! }];
}

function componentAt({ components }: Codebase, stack: string, dir: string): Component | undefined {
  return components.findLast((component) => component.stack === stack && isWithin(dir, component.dir));
}

/** A Node script gets its programs from the installed packages. Other scripts need their programs on the machine. */
function isAvailable(component: Component, call: ShellCall): boolean {
  return component.stack === 'node' || component.run(unwrap(call.words).words) !== undefined;
}

export function testsOf({ work }: GateStep, component: Component): ComponentCall[] {
  return work.filter((each) => each.component === component && each.tool.kind === 'test');
}

export function isHeavy({ text, work }: GateStep): boolean {
  const withoutExclusions = text.replace(/(not |--(ignore|exclude|deselect|skip)[= ])\S+/g, '');
  const tests = work.filter(({ tool }) => tool.kind === 'test');
  return HEAVY.test(withoutExclusions) || (tests.length > 0 && tests.every(({ tool }) => HEAVY.test(tool.name)));
}
