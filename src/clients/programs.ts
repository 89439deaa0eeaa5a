// The adapters for members that are not agent clients: a shell, or any other command.
import { basename } from 'node:path';
import { CrewError } from '../protocol/errors.ts';
import type { Adapter } from './adapter.ts';

const launch: Adapter['launch'] = ({ model, effort }) => {
  if (model || effort)
    throw new CrewError('--model and --effort are for agent clients; crew cannot apply them to other programs.');
  return { args: [] };
};

export const SHELL: Adapter = { name: 'shell', title: 'Shell', kind: 'shell', launch };
export const PROGRAM: Adapter = { name: 'command', title: 'Command', kind: 'program', launch };

export function adapterForCommand(command: string[]): Adapter {
  return isInteractiveShell(command) ? { ...PROGRAM, kind: 'shell' } : PROGRAM;
}

/** A shell with no script to run, which would take a message as a command. */
export function isInteractiveShell([file = '', ...args]: string[]): boolean {
  const isShell = /^-?(sh|bash|zsh|fish|dash|ash|ksh|mksh|csh|tcsh|nu|pwsh|elvish|xonsh)$/.test(basename(file));
  const isOption = (arg: string, at: number) =>
    /^--|^-[^c]+$/.test(arg) || /^--(rcfile|init-file)$|^-o$/.test(args[at - 1] ?? '');
  return isShell && args.every(isOption);
}
