import { accessSync, constants, existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { runtimeDir } from '../core/paths.ts';
import type { Project } from '../core/project.ts';
import { readSettings, settingsFiles } from '../core/settings.ts';
import { AGENTS, adapterNamed, commandOf, locate } from '../crew/clients/registry.ts';
import { describeInvalid, readMission } from '../mission/record/file.ts';
import { messageOf } from '../protocol/errors.ts';
import { DEFAULT_SETTINGS } from '../protocol/settings.ts';
import { plural } from '../protocol/text.ts';
import { PROTOCOL_VERSION } from '../protocol/wire.ts';
import { ask } from './connect.ts';

export interface Check {
  name: string;
  status: 'ok' | 'note' | 'fault';
  detail: string;
}

/** Returns what it found, or a note; throws a fault. */
type Probe = () => string | { note: string } | Promise<string>;

/** Every check, whatever the others found. It runs no client and starts no server. */
export async function examine(project: Project): Promise<Check[]> {
  const { env } = process;
  const place = { env, cwd: process.cwd(), settings: DEFAULT_SETTINGS };
  const probes: Record<string, Probe> = {
    node() {
      const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
      if (major * 1000 + minor < 20_019) throw new Error(`${process.version} is too old. Install Node 20.19 or later.`);
      return process.version;
    },
    terminals() {
      createRequire(import.meta.url)('node-pty');
      return 'node-pty loads';
    },
    folders() {
      let dir = project.stateDir;
      while (!existsSync(dir)) dir = dirname(dir);
      accessSync(dir, constants.W_OK);
      return `state in ${project.stateDir}, sockets in ${runtimeDir()}`;
    },
    settings() {
      const files = settingsFiles(project, env);
      place.settings = readSettings(files);
      const { forcedClient, clients } = place.settings;
      for (const name of [forcedClient ?? [], Object.keys(clients)].flat()) adapterNamed(name);
      return Object.values(files).filter(existsSync).join(', ') || `the defaults; yours would be in ${files.personal}`;
    },
    mission() {
      const { state } = readMission(project);
      if (state.kind === 'invalid') throw new Error(describeInvalid(state));
      return state.kind === 'valid' ? `${state.mission.title}, ${state.done}/${state.total} done` : 'none';
    },
    async server() {
      const answer = await ask(
        project,
        { version: PROTOCOL_VERSION, op: 'list', args: {}, cwd: place.cwd, env: {} },
        false,
      );
      return answer
        ? `running with ${plural((answer.result as unknown[]).length, 'member')}`
        : 'not running; it starts when needed';
    },
  };
  for (const adapter of AGENTS) {
    probes[adapter.name] = () => {
      const path = locate(adapter, place);
      if (!path && place.settings.clients[adapter.name]?.command) {
        throw new Error(`The settings name "${commandOf(adapter, place)[0]}", which is not an executable.`);
      }
      return path ?? { note: `not on PATH. To use ${adapter.title}: ${adapter.install}` };
    };
  }
  if (env.TMUX)
    probes.tmux = () => ({
      note: 'for Shift+Enter, copying and notifications, turn on extended-keys, set-clipboard and allow-passthrough',
    });

  const checks: Check[] = [];
  for (const [name, probe] of Object.entries(probes)) {
    try {
      const found = await probe();
      checks.push(
        typeof found === 'string'
          ? { name, status: 'ok', detail: found }
          : { name, status: 'note', detail: found.note },
      );
    } catch (error) {
      checks.push({ name, status: 'fault', detail: messageOf(error) });
    }
  }
  return checks;
}
