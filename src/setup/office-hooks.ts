import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { stateHome } from '../base/paths.ts';
import type { Environment } from '../protocol/wire.ts';
import type { HookSet, SettingsFile } from './claude-settings.ts';

export const OFFICE_HOOKS: HookSet = {
  title: "the Office's hooks",
  tag: 'crew hook office',
  // Silent and harmless for a colleague who has no crew, or an older one.
  hook: { type: 'command', command: 'crew hook office >/dev/null 2>&1 || true', timeout: 3 },
  events: {
    UserPromptSubmit: {},
    PreToolUse: { matcher: 'Agent|Task' },
    PostToolUse: { matcher: 'Write|Edit|MultiEdit' },
    // Not the end of the Agent tool, which for a subagent in the background comes at its start.
    SubagentStop: {},
    Stop: {},
    SessionEnd: {},
  },
  receipt: 'office-hooks.json',
};

/** Claude Code's settings for every project. */
export function personalSettings(env: Environment): SettingsFile {
  const dir = env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), '.claude');
  const path = join(dir, 'settings.json');
  const prepare = () => {
    mkdirSync(dir, { recursive: true });
    return path;
  };
  return { label: path, path, prepare, receiptDir: stateHome(env) };
}
