import { attempt } from '../base/attempt.ts';
import { findProgram } from '../base/executables.ts';
import { CrewError } from '../protocol/errors.ts';
import type { Settings } from '../protocol/settings.ts';
import { didYouMean } from '../protocol/suggest.ts';
import type { Environment } from '../protocol/wire.ts';
import type { Adapter } from './adapter.ts';
import { agy } from './agy/agy.ts';
import { claude } from './claude/claude.ts';
import { codex } from './codex/codex.ts';
import { customAdapter, wordsOf } from './custom.ts';
import { gemini } from './gemini/gemini.ts';
import { grok } from './grok/grok.ts';
import { opencode } from './opencode/opencode.ts';
import { pi } from './pi/pi.ts';
import { adapterForCommand, SHELL } from './programs.ts';

/** The first installed client of this list is the default. */
export const BUILT_IN: Adapter[] = [claude, codex, opencode, pi, gemini, agy, grok];

export interface Place {
  env: Environment;
  cwd: string;
  settings: Settings;
}

/** crew's own agent clients, then the person's. */
export function agentClients({ clients }: Settings): Adapter[] {
  const isOwn = (name: string) => ![...BUILT_IN, SHELL].some((adapter) => adapter.name === name);
  const own = Object.entries(clients).filter(([name]) => isOwn(name));
  return [...BUILT_IN, ...own.map(([name, client]) => customAdapter(name, client))];
}

export function adapterNamed(name: string, settings: Settings): Adapter {
  const all = [...agentClients(settings), SHELL];
  const adapter = all.find((known) => known.name === name.toLowerCase());
  if (adapter) return adapter;
  const names = all.map((known) => known.name);
  throw new CrewError(`There is no client "${name}".${didYouMean(name, names)} Clients: ${names.join(', ')}.`);
}

/** The words that start a client: the person's own from settings, or its usual name. */
export function commandOf({ name }: Adapter, { env, settings }: Place): string[] {
  const configured = settings.clients[name]?.command;
  return configured ? wordsOf(name, configured) : [name === SHELL.name ? env.SHELL || '/bin/sh' : name];
}

export function locate(adapter: Adapter, place: Place): string | undefined {
  return findProgram(commandOf(adapter, place)[0] ?? '', place.env, place.cwd)?.at(-1);
}

/** Skips a client whose command is malformed, so that another client can run. */
export function installedAgents(place: Place): Adapter[] {
  return agentClients(place.settings).filter((adapter) => attempt(() => locate(adapter, place)));
}

/** The named client, else the forced one, else the persona's, else the first that is installed. */
export function chooseAdapter(named: string | undefined, ofPersona: string | undefined, place: Place): Adapter {
  const name = named ?? place.settings.forcedClient ?? ofPersona;
  const adapter = name === undefined ? installedAgents(place)[0] : adapterNamed(name, place.settings);
  if (adapter) return adapter;
  const names = BUILT_IN.map((known) => known.name).join(', ');
  throw new CrewError(
    `No agent client is on PATH. Install one of ${names}; crew doctor says how. A shell needs none: crew summon NAME --client shell`,
    'unreachable',
  );
}

/** The adapter of a member that has been summoned before. */
export function adapterOf({ command, client }: { command?: string[]; client: string }, settings: Settings): Adapter {
  return command ? adapterForCommand(command) : adapterNamed(client, settings);
}
