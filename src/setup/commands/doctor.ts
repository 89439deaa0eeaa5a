import { accessSync, constants, existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { runtimeDir } from '../../base/paths.ts';
import type { Adapter } from '../../clients/adapter.ts';
import { OwnArgs } from '../../clients/own-args.ts';
import { adapterNamed, agentClients, commandOf, locate, type Place } from '../../clients/registry.ts';
import { findServer } from '../../crew/persona-servers.ts';
import { recordsCommand } from '../../crew/records/commands/shared.ts';
import { loadPersonas } from '../../crew/records/personas.ts';
import type { Records } from '../../crew/records/records.ts';
import { findGraph, graphCommand, hasGraph } from '../../integrations/memory/graph.ts';
import { findAccount } from '../../integrations/taiga/account.ts';
import { readTaigaConfig, TAIGA_FILE } from '../../integrations/taiga/config.ts';
import { describeInvalid, readMission } from '../../mission/record/file.ts';
import { ask } from '../../project/ask-server.ts';
import { CONFIG_FILE, inspectConfig, readConfig } from '../../project/config/config.ts';
import { gateFlawOf } from '../../project/gate-proposal/propose.ts';
import { findCheckout, type Project } from '../../project/project.ts';
import { findSandbox, withoutSandbox } from '../../project/sandbox/programs.ts';
import { readSettings, settingsFiles } from '../../project/settings.ts';
import { EXIT, messageOf } from '../../protocol/errors.ts';
import type { MemberInfo } from '../../protocol/members.ts';
import { DEFAULT_SETTINGS, SERVER_NAMES, type ServerName } from '../../protocol/settings.ts';
import { oneLine, plural } from '../../protocol/text.ts';
import { taskLoopFaults } from '../faults.ts';

const MARKS = { ok: '✓', note: '·', fault: '✗' };

interface Finding {
  name: string;
  status: 'ok' | 'note' | 'fault';
  detail: string;
}

/** A probe returns text if all is well, returns a note for a remark, and throws for a fault. */
type Probe = () => string | { note: string } | Promise<string>;

export default recordsCommand({
  summary: 'Check the installation, the clients and the settings',
  topic: 'Setup',
  params: {},
  doing: 'Checking the installation and the clients',

  async run(_, { project, records }) {
    const checks = await examine(project, records);
    const ok = checks.every(({ status }) => status !== 'fault');
    const width = Math.max(...checks.map(({ name }) => name.length));
    const out = checks
      .flatMap(({ status, name, detail }) =>
        detail.split('\n').map((line) => `${MARKS[status]} ${name.padEnd(width)} ${oneLine(line, 2000)}\n`),
      )
      .join('');
    return { value: { ok, checks }, out, exitCode: ok ? 0 : EXIT.failed };
  },
});

/** Runs every check of `crew doctor`, even after one fails. No client is run and no server is started. */
async function examine(project: Project, records: Records): Promise<Finding[]> {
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
      if (place.settings.forcedClient) adapterNamed(place.settings.forcedClient, place.settings);
      return Object.values(files).filter(existsSync).join(', ') || `the defaults; yours would be in ${files.personal}`;
    },
    personas() {
      const { personas, faults } = loadPersonas(records);
      if (faults.length > 0) throw new Error(faults.join(' '));
      return `${plural(personas.length, 'persona')}; see crew persona list`;
    },
    tasks() {
      const faults = findCheckout(project.root) && taskLoopFaults(project);
      if (faults && faults.length > 0) throw new Error(faults.join('\n'));
      const flaw = faults && gateFlawOf(project.root, env, readConfig(project));
      if (flaw) return { note: flaw };
      return faults ? 'the task loop is set up' : { note: 'not set up here; in a git repository, crew init does that' };
    },
    sandbox() {
      const found = findSandbox(env);
      if (inspectConfig(project).config.sandbox === false) return { note: `turned off in ${CONFIG_FILE}` };
      return typeof found === 'string' ? { note: withoutSandbox(found) } : found.bwrap;
    },
    mission() {
      const { state } = readMission(project);
      if (state.kind === 'invalid') throw new Error(describeInvalid(state));
      return state.kind === 'valid' ? `${state.mission.title}, ${state.done}/${state.total} done` : 'none';
    },
    async server() {
      const answer = await ask<MemberInfo[]>(project, { op: 'list', args: {} });
      return answer ? `running with ${plural(answer.result.length, 'member')}` : 'not running; it starts when needed';
    },
  };
  if (hasGraph()) {
    probes.memory = () =>
      findGraph()?.join(' ') ?? {
        note: `there is a memory graph, but crew reads it only with ${graphCommand()} on PATH`,
      };
  }
  if (existsSync(join(project.root, TAIGA_FILE))) {
    probes.taiga = () => {
      const slug = readTaigaConfig(project).project;
      const account = findAccount(env);
      return slug && account
        ? `project ${slug} at ${account.url.origin}`
        : { note: `to push, crew taiga needs ${slug ? 'your account' : `project in ${TAIGA_FILE}`}` };
    };
  }
  if (env.TMUX) {
    probes.tmux = () => ({
      note: 'for Shift+Enter, copying and notifications, turn on extended-keys, set-clipboard and allow-passthrough',
    });
  }

  const checks: Finding[] = [];
  for (const [name, probe] of Object.entries(probes)) checks.push(await check(name, probe));
  // The `settings` probe has now loaded the settings, which may define more clients.
  for (const adapter of agentClients(place.settings))
    checks.push(await check(adapter.name, () => findClient(adapter, place, project)));
  for (const name of SERVER_NAMES) checks.push(await check(name, () => describeServer(name, place)));
  return checks;
}

function findClient(adapter: Adapter, place: Place, { root }: Project): ReturnType<Probe> {
  const path = locate(adapter, place);
  if (path) adapter.requireHooks?.({ ...place, root, ownArgs: new OwnArgs(adapter.name, commandOf(adapter, place)) });
  if (path) return adapter.isUntested ? { note: `${path}, with which crew has never been tested` } : path;
  if (adapter.install && !place.settings.clients[adapter.name]?.command)
    return { note: `not on PATH. To use ${adapter.title}: ${adapter.install}` };
  throw new Error(
    `The settings name "${commandOf(adapter, place)[0]}", which is not an executable. Mend its command there.`,
  );
}

function describeServer(name: ServerName, place: Place): ReturnType<Probe> {
  const found = findServer(name, place);
  if (!found) return { note: `not configured. To give personas its MCP server, set servers.${name}` };
  // The rest of a URL or a command may hold a key.
  if ('url' in found) return new URL(found.url).origin;
  if ('command' in found) return found.command[0]!;
  if (place.settings.servers[name]) throw new Error(found.fault);
  return { note: found.fault };
}

async function check(name: string, probe: Probe): Promise<Finding> {
  try {
    const found = await probe();
    return typeof found === 'string'
      ? { name, status: 'ok', detail: found }
      : { name, status: 'note', detail: found.note };
  } catch (error) {
    return { name, status: 'fault', detail: messageOf(error) };
  }
}
