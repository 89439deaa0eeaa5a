import { posix } from 'node:path';
import { quote } from 'shlex';
import { isUnder } from './repo-files.ts';
import type { Component } from './stacks/component.ts';
import type { Codebase, GateStep } from './steps.ts';

/** Turns steps into the shell commands of a gate, which start at the root of a worktree. */
export function render({ components }: Codebase, steps: GateStep[]): { prepare: string[]; verify: string } {
  const groups: [Component, GateStep[]][] = [];
  for (const step of steps) {
    const home = isUnder(step.dir, step.component.dir) ? step.component : components.at(-1)!;
    if (groups.at(-1)?.[0] === home) groups.at(-1)![1].push(step);
    else groups.push([home, [step]]);
  }
  const verify = groups.map(([{ dir, setup = [] }, own]) => {
    const commands = own.map((step) => inFolder(posix.relative(`/${dir}`, `/${step.dir}`) || '.', step.text));
    const text = [...setup, ...commands].join(' && ');
    return dir === '.' && setup.length > 0 && groups.length > 1 ? `(${text})` : inFolder(dir, text);
  });

  const used = steps.flatMap(({ work }) => work.map(({ component }) => component));
  // A script at the root may need the root's packages, even if all its tests are in other folders.
  const mayUseRoot = steps.some(({ dir, component }) => dir === '.' && /^(node|other)$/.test(component.stack));
  const needed = components.filter(
    (each) => used.includes(each) || (mayUseRoot && each.dir === '.' && each.stack === 'node'),
  );
  return {
    prepare: needed.flatMap(({ dir, prepare }) => prepare.map((command) => inFolder(dir, command))),
    verify: verify.join(' && '),
  };
}

/** One command for each component that has tests. */
export function testCommands(codebase: Codebase, steps: GateStep[]): string[] {
  return codebase.components
    .map((component) => steps.filter((step) => step.component === component && step.kind !== 'check'))
    .filter((own) => own.some(({ kind }) => kind === 'test'))
    .map((own) => render(codebase, own).verify);
}

function inFolder(dir: string, command: string): string {
  return dir === '.' ? command : `(cd ${quote(dir.replace(/^-/, './-'))} && ${command})`;
}
