// Where the clients keep their settings. This is not in the adapters, because the hook before each tool call needs
// the files of every client, and loading the adapters would make that hook slow.
import { basename, dirname, join } from 'node:path';
import { configHome } from '../base/paths.ts';
import type { Environment } from '../protocol/wire.ts';

interface ClientFiles {
  /** The files and folders, in a project or a home, that hold the client's rules or make it start programs. */
  settings: string[];
  /** What else the client looks for in its checkout: instructions, and the scripts of hooks. */
  extras: string[];
  /** The absolute paths of settings whose place depends on the environment. */
  elsewhere?(env: Environment): (string | undefined)[];
}

const under = (dir: string, names: string[]) => names.map((name) => `${dir}/${name}`);
const movedTo = (dir: string | undefined, names: string[]) => names.map((name) => dir && join(dir, basename(name)));

export const CLIENT_FILES: Record<string, ClientFiles> = {
  claude: {
    settings: ['.claude/settings.json', '.claude/settings.local.json', '.claude.json', '.mcp.json'],
    extras: [
      'CLAUDE.md',
      'CLAUDE.local.md',
      ...under('.claude', ['CLAUDE.md', 'rules', 'hooks', 'agents', 'commands', 'skills']),
    ],
    elsewhere: (env) => movedTo(env.CLAUDE_CONFIG_DIR, CLIENT_FILES.claude!.settings),
  },
  codex: {
    settings: under('.codex', ['config.toml', 'hooks.json', 'rules']),
    extras: ['AGENTS.md', 'AGENTS.override.md', '.codex/hooks'],
    elsewhere: (env) => movedTo(env.CODEX_HOME, CLIENT_FILES.codex!.settings),
  },
  gemini: {
    settings: [
      ...under('.gemini', ['settings.json', '.env', 'policies', 'extensions', 'trustedFolders.json']),
      '.geminiignore',
    ],
    extras: ['GEMINI.md', '.gemini/hooks'],
  },
  opencode: {
    settings: [
      ...['opencode.json', 'opencode.jsonc'].flatMap((name) => [name, `.opencode/${name}`]),
      ...['plugin', 'tool', 'agent', 'mode'].flatMap((name) => under('.opencode', [name, `${name}s`])),
    ],
    extras: [],
    elsewhere: (env) => [join(dirname(configHome(env)), 'opencode'), env.OPENCODE_CONFIG, env.OPENCODE_CONFIG_DIR],
  },
  pi: {
    settings: under('.pi', ['settings.json', 'mcp.json', 'extensions', 'agent']),
    extras: under('.pi', ['SYSTEM.md', 'APPEND_SYSTEM.md', 'skills', 'prompts']),
    elsewhere: (env) => [env.PI_CODING_AGENT_DIR],
  },
};

/** A client reads these from the main checkout or the home, wherever it runs. */
const NOT_COPIED = ['.claude/settings.local.json', '.claude.json', '.pi/agent'];

/** What a worktree needs a copy of, if it is not committed. */
export const COPIED_FILES = Object.values(CLIENT_FILES)
  .flatMap(({ settings, extras }) => [...settings, ...extras])
  .filter((name) => !NOT_COPIED.includes(name));
