import { basename } from 'node:path';
import { split } from 'shlex';
import { findExecutable } from '../../core/executables.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import type { Settings } from '../../protocol/settings.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import type { Environment } from '../../protocol/wire.ts';
import type { Adapter } from './adapter.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';

/** In the order in which a default is chosen. */
export const AGENTS: Adapter[] = [claude, codex];
export const SHELL: Adapter = { name: 'shell', title: 'Shell', kind: 'shell', launch: () => ({ args: [] }) };
const PROGRAM: Adapter = { name: 'command', title: 'Command', kind: 'program', launch: () => ({ args: [] }) };

export interface Place {
  env: Environment;
  cwd: string;
  settings: Settings;
}

export function isShellName(file: string): boolean {
  return /^-?(sh|bash|zsh|fish|dash|ash|ksh|mksh|csh|tcsh|nu|pwsh|elvish|xonsh)$/.test(basename(file));
}

export function adapterNamed(name: string): Adapter {
  const all = [...AGENTS, SHELL];
  const adapter = all.find((known) => known.name === name.toLowerCase());
  if (adapter) return adapter;
  const names = all.map((known) => known.name);
  throw new CrewError(`There is no client "${name}".${didYouMean(name, names)} Clients: ${names.join(', ')}.`);
}

/** A shell with no script to run would take a message as a command, however it was started. */
export function adapterForCommand([file = '', ...args]: string[]): Adapter {
  return isShellName(file) && args.every((arg) => /^--|^-[^c]+$/.test(arg)) ? { ...PROGRAM, kind: 'shell' } : PROGRAM;
}

/** The words that start a client: the person's own from settings, or its usual name. */
export function commandOf({ name }: Adapter, { env, settings }: Place): string[] {
  const configured = settings.clients[name]?.command;
  if (!configured) return [name === SHELL.name ? env.SHELL || '/bin/sh' : name];
  try {
    return split(configured);
  } catch (error) {
    throw new CrewError(`The command of client ${name} in the settings is malformed: ${messageOf(error)}.`);
  }
}

export function locate(adapter: Adapter, place: Place): string | undefined {
  return findExecutable(commandOf(adapter, place)[0] ?? '', place.env, place.cwd);
}

export function installedAgents(place: Place): Adapter[] {
  return AGENTS.filter((adapter) => locate(adapter, place));
}

/** The named client, else the forced one, else the first that is installed. */
export function chooseAdapter(named: string | undefined, place: Place): Adapter {
  const name = named ?? place.settings.forcedClient;
  const adapter = name === null ? installedAgents(place)[0] : adapterNamed(name);
  if (adapter) return adapter;
  const names = AGENTS.map((known) => known.name).join(', ');
  throw new CrewError(`No agent client is on PATH. Install one (${names}), or use --client shell.`, 'unreachable');
}
