import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { namesIn } from '../../base/files.ts';
import { shortHash, stateHome } from '../../base/paths.ts';
import { CrewError } from '../../protocol/errors.ts';
import { hookFor, type LaunchOptions } from '../adapter.ts';
import { crewServer, mcpEntry } from '../mcp.ts';
import { policyFor } from './policy.ts';
import { geminiCommandRule, geminiReadRule } from './reading.ts';
import { fromHome, memberSettings, personalHome, readGeminiSettings } from './settings.ts';
import { acknowledgmentsFor, trustedFoldersFor } from './trust.ts';

const EXTENSIONS = '.gemini/extensions';
const ACKNOWLEDGMENTS = '.gemini/acknowledgments';
const TEMPORARY = '.gemini/tmp';
const TRUSTED_COPY = 'trusted-folders.json';
/** Gemini's own prompt says that there is no sandbox, and each result says that a hook has changed the command. */
const ON_SANDBOX = "The sandbox is crew's, not Gemini's: a hook puts each command in it.";
/** Gemini refuses to read what git ignores. These ignore patterns make an exception for crew's shared files. */
const READABLE = ['', '*', 'mail-board/**', 'members/**'].map((pattern) => `!/.crew/${pattern}\n`).join('');

/**
 * Makes a home for one member's Gemini CLI: links to what is in the person's, with our extension and rules beside them.
 * Gemini has no flag for hooks or MCP servers, and reads system settings only from folders that root alone can write.
 */
export async function makeGeminiHome(options: LaunchOptions, events: string[]) {
  const { env, cwd, filesDir, servers, briefing, relay, ownArgs, sandbox } = options;
  const personal = personalHome(env);
  const settings = readGeminiSettings(options);
  // Gemini's own sandbox fails on any link in its folder that leads out of it, and `filesDir` is in the main checkout.
  const confinesItself = settings.all.security?.toolSandboxing;
  const home = confinesItself ? join(stateHome(env), 'gemini', shortHash(filesDir)) : join(filesDir, 'gemini');
  // Gemini splits its options at commas. It would then not find the policy file, and the permission level would not apply.
  if (home.includes(',')) throw new CrewError(`Gemini CLI cannot be given ${home}. Take the comma out of that path.`);

  // Conversations are kept here, and belong with the person's others.
  mkdirSync(join(personal, TEMPORARY), { recursive: true });
  rmSync(join(home, EXTENSIONS), { recursive: true, force: true });
  const link = (dir: string, isWanted: (name: string) => boolean) =>
    linkEntries(join(personal, dir), join(home, dir), isWanted);
  link('.', (name) => name === '.agents' || name === '.env');
  link('.gemini', (name) => name !== 'extensions' && name !== 'settings.json' && !(confinesItself && name === 'tmp'));
  // That sandbox also mounts this folder, which so cannot be a link itself.
  if (confinesItself) link(TEMPORARY, (name) => !existsSync(join(home, TEMPORARY, name)));
  link(EXTENSIONS, (name) => name !== 'crew');
  replaceWithLink(join(home, ACKNOWLEDGMENTS), acknowledgmentsFor(join(personal, ACKNOWLEDGMENTS), options));

  const hookEntry = (event: string) => {
    const { command, timeout } = hookFor(options, event === 'BeforeTool');
    return [event, [{ hooks: [{ name: 'crew', type: 'command', command, timeout: timeout * 1000 }] }]];
  };
  const added = Object.fromEntries(
    servers.map((server) => [server.name, { ...mcpEntry(server), excludeTools: server.withheld }]),
  );
  const mcpServers = { ...added, crew: mcpEntry(crewServer(relay)) };
  const ignoreFile = relative(cwd, join(home, 'ignore'));
  const manifest = { name: 'crew', version: '1.0.0', contextFileName: 'CREW.md', mcpServers };
  writeFiles(home, {
    ignore: READABLE,
    'policy.toml': policyFor(options),
    '.gemini/settings.json': memberSettings(settings.own, env, ignoreFile, Object.keys(mcpServers)),
    [`${EXTENSIONS}/crew/gemini-extension.json`]: manifest,
    [`${EXTENSIONS}/crew/hooks/hooks.json`]: { hooks: Object.fromEntries(events.map(hookEntry)) },
    [`${EXTENSIONS}/crew/CREW.md`]: sandbox && sandbox.kind !== 'checks' ? `${briefing}\n${ON_SANDBOX}` : briefing,
  });

  // `--policy` replaces the person's policies, so those are passed too.
  const flagged = ownArgs.takeList('--policy').flatMap((paths) => paths.split(','));
  const named = flagged.length > 0 ? flagged : (settings.all.policyPaths ?? []);
  const place = (path: string) => resolve(cwd, fromHome(path, env));
  const ownPolicies = named.length > 0 ? named.map(place) : [join(personal, '.gemini', 'policies')];
  const adminPolicies = (settings.all.adminPolicyPaths ?? []).map(place);
  const trusted =
    env.CREW_GEMINI_TRUSTED || env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(personal, '.gemini', 'trustedFolders.json');
  return {
    policies: [join(home, 'policy.toml'), ...ownPolicies],
    readRule: geminiReadRule(options, settings.all, [...ownPolicies, ...adminPolicies]),
    restrictsCommand: geminiCommandRule(settings.all, [...ownPolicies, ...adminPolicies]),
    confinesItself,
    env: {
      GEMINI_CLI_HOME: home,
      CREW_GEMINI_HOME: personal,
      CREW_GEMINI_TRUSTED: trusted,
      GEMINI_CLI_TRUSTED_FOLDERS_PATH: await trustedFoldersFor(trusted, join(home, TRUSTED_COPY), options),
    },
  };
}

/** Gemini saves some files by renaming, which replaces a link. The person's version returns at the next launch. */
function linkEntries(from: string, to: string, isWanted: (name: string) => boolean): void {
  mkdirSync(to, { recursive: true });
  for (const name of namesIn(from).filter(isWanted)) replaceWithLink(join(to, name), join(from, name));
}

function replaceWithLink(path: string, target: string): void {
  rmSync(path, { recursive: true, force: true });
  symlinkSync(target, path);
}

/** Only the owner may read the files, since settings may hold keys. */
function writeFiles(dir: string, files: Record<string, string | object>): void {
  for (const [name, content] of Object.entries(files)) {
    const path = join(dir, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o600 });
  }
}
