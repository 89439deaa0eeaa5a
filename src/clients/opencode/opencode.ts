import { readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as z from 'zod/mini';
import { parseLooseJson } from '../../base/json.ts';
import type { Tokens } from '../../protocol/cost.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import type { ScreenView } from '../../pty/types.ts';
import type { Adapter, LaunchContext, LaunchOptions } from '../adapter.ts';
import { withPluginOptions } from '../hooks/plugin-options.ts';
import { boxText, stateByRows } from '../screen-rules.ts';
import { refuseChangedSettings } from '../worktree-settings.ts';
import { opencodeCommandRule, opencodeReadRule } from './reading.ts';

const ROWS = { dialog: /Permission required/, working: /\besc (again to )?interrupt/ };
/** The text of an empty box. It ends with an example, which a narrow pane wraps. */
const PLACEHOLDER = /^Ask anything…\s"[^"]*"$/;
/** The columns from the bar on the left of the box to the text. */
const MARGIN = 3;

/** A plugin is a name or a path, alone or with its options. */
const configSchema = z.looseObject({
  plugin: z.optional(z.array(z.union([z.string(), z.tuple([z.string(), z.unknown()])]))),
});

export const opencode: Adapter = {
  name: 'opencode',
  title: 'opencode',
  install: 'npm install -g opencode-ai',
  kind: 'agent',
  takesServers: true,
  hasPlugin: true,
  async launch(options) {
    const { permissions, model, session, env, bundled, ownArgs } = options;
    requireHooks(options);
    await refuseChangedSettings(opencode, options);
    if (model && !model.includes('/'))
      throw new CrewError(`opencode names a model as provider/model, not "${model}". See opencode models.`);
    // Under `normal`, `--auto` in the person's own command stays.
    const isAuto = permissions === 'trust' || (permissions === 'normal' && ownArgs.has('--auto'));
    ownArgs.drop('--auto');
    if (model) ownArgs.take('-m', '--model');
    const args = isAuto ? ['--auto'] : [];
    if (session) args.push(`--session=${session}`);
    if (model) args.push(`--model=${model}`);
    const own = readConfig('OPENCODE_CONFIG_CONTENT', () => env.OPENCODE_CONFIG_CONTENT ?? '');
    const ownRules = () => readConfig('OPENCODE_PERMISSION', () => env.OPENCODE_PERMISSION ?? '');
    const added = {
      // The plugin adds the rest, once opencode has merged all of its configuration.
      OPENCODE_CONFIG_CONTENT: withPlugin(own, bundled('opencode-server.mjs')),
      OPENCODE_TUI_CONFIG: writeTuiConfig(options),
      // This holds even if the plugin does not load.
      ...(permissions === 'read-only' && {
        OPENCODE_PERMISSION: JSON.stringify({
          ...ownRules(),
          edit: 'deny',
          task: 'deny',
          ...(!options.sandbox && { bash: 'deny' }),
        }),
      }),
    };
    const rules = { readRule: opencodeReadRule(options), restrictsCommand: opencodeCommandRule(options) };
    return { args, env: withPluginOptions(options, added, isAuto), ...rules };
  },
  requireHooks,
  databaseDir: (env) => join(env.XDG_DATA_HOME || join(env.HOME || homedir(), '.local', 'share'), 'opencode'),
  inputBox,
  resetCommand: '/new',
  // If typed, `/new` would run whichever command is first in the list of completions.
  resetsByPlugin: true,
  usageIn(line) {
    const { id, tokens } = line as { id: string; tokens?: Tokens };
    return tokens && { key: id, tokens };
  },
  readState: (screen) => stateByRows(screen, inputBox(screen) !== undefined, ROWS),
};

function requireHooks({ env, ownArgs }: LaunchContext): void {
  if (/^(1|true)$/i.test(env.OPENCODE_PURE ?? ''))
    throw new CrewError("OPENCODE_PURE would keep crew's plugin out of opencode. Unset it.");
  if (ownArgs.has('--pure'))
    throw new CrewError("--pure would keep crew's plugin out of opencode. Take it out of clients.opencode.command.");
}

/** opencode's interface takes added settings only as one file, so crew writes a copy of the person's with the plugin added. */
function writeTuiConfig({ env, cwd, filesDir, bundled }: LaunchOptions): string {
  const ownFile = env.OPENCODE_TUI_CONFIG && resolve(cwd, env.OPENCODE_TUI_CONFIG);
  const own = readConfig('OPENCODE_TUI_CONFIG', () => (ownFile ? readFileSync(ownFile, 'utf8') : ''));
  const anchor = (spec: string) => (ownFile && spec.startsWith('.') ? resolve(dirname(ownFile), spec) : spec);
  own.plugin = own.plugin?.map((each) => (typeof each === 'string' ? anchor(each) : [anchor(each[0]), each[1]]));
  const file = join(filesDir, 'opencode-tui.json');
  writeFileSync(file, withPlugin(own, bundled('opencode-tui.mjs')));
  return file;
}

function readConfig(variable: string, read: () => string): z.infer<typeof configSchema> {
  try {
    const { data } = configSchema.safeParse(parseLooseJson(read()) ?? {});
    if (!data) throw new Error('it must be an object, with any plugins in a list');
    return data;
  } catch (error) {
    throw new CrewError(`Cannot add crew's plugin to ${variable}: ${messageOf(error)}.`);
  }
}

function withPlugin(config: z.infer<typeof configSchema>, path: string): string {
  return JSON.stringify({ ...config, plugin: [...(config.plugin ?? []), pathToFileURL(path).href] });
}

/** Along the bar: a blank row, the text, a blank row, and the agent with its model, or `Shell`. */
function inputBox(screen: ScreenView): string | undefined {
  const { lines, cursor } = screen;
  const bar = lines[cursor.y]!.indexOf('┃');
  const first = lines.findLastIndex((line, y) => y < cursor.y && line[bar] !== '┃') + 2;
  const foot = lines.findIndex((line, y) => y > cursor.y && line[bar] !== '┃');
  const last = foot - 3;
  if (bar < 0 || !cursor.visible || cursor.y < first || cursor.y > last) return undefined;
  // In a wide pane, a sidebar is to the right of the box.
  const width = /^ *╹▀+/.exec(lines[foot]!)?.[0].length;
  if (!lines[foot - 1]!.slice(0, width).includes(' · ')) return undefined;
  const text = boxText({ ...screen, lines: lines.map((line) => line.slice(0, width)) }, first, last, bar + MARGIN);
  const isAtStart = cursor.y === first && cursor.x === bar + MARGIN;
  return isAtStart && (text === ' ' || PLACEHOLDER.test(text)) ? '' : text;
}
