// Follows a command through package scripts, make recipes and shell scripts to the programs that it runs.
import { unquote } from '../../../base/shell-syntax.ts';
import { type RepoFiles, resolveDir } from '../repo-files.ts';
import { reportsOf } from './adapt.ts';
import { makeScripts } from './makefile.ts';
import { packageScripts } from './package-scripts.ts';
import { parseScript, plainLineOf, type ShellCall, unwrap } from './shell.ts';
import { type DevTool, kindByName, type StackName, toolOf } from './tools.ts';

/** Limits on following scripts, which may call each other in a circle or many times. */
const MAX_SCRIPTS = 2000;
const MAX_DEPTH = 12;
const DOES_NOTHING = /^(echo|printf|true|:|exit)$/;
const OTHER_MACHINE = /^(GOOS|GOARCH|CARGO_BUILD_TARGET)=[^"']/;

/** A package script, a make recipe or a shell script. */
export interface RepoScript {
  dir: string;
  name: string;
  text: string;
  stack?: StackName;
}

/** A call, and the calls inside the scripts that it runs. Only a leaf, which runs no script, has a `tool`. */
export interface CallTree {
  call: ShellCall;
  inner: CallTree[];
  tool?: DevTool;
}

export type LeafCall = CallTree & { tool: DevTool };

export function expand(repo: RepoFiles, outermost: ShellCall): CallTree {
  let count = 0;
  const visit = (call: ShellCall, around: RepoScript[]): CallTree => {
    const { variables, wrappers, words } = unwrap(call.words);
    const text = plainLineOf(words);
    const leaf = (tool: DevTool): CallTree => ({ call, inner: [], tool });
    const tool = toolOf(text);
    const settings = [...variables, ...Object.entries(call.env).map((pair) => pair.join('='))];
    const isUnfit =
      settings.some((setting) => OTHER_MACHINE.test(setting)) ||
      reportsOf(wrappers, text).some((name) => !repo.ignores(call.dir, name));
    if (isUnfit || count > MAX_SCRIPTS || around.length > MAX_DEPTH) return leaf({ ...tool, kind: 'unfit' });

    const scripts = scriptsOf(repo, call.dir, words.map(unquote));
    if (!scripts) return leaf(inContext(tool, around));
    if (tool.kind === 'unfit' && scripts.length === 0) return leaf(tool);
    count += scripts.length;
    const env = { ...call.env, ...Object.fromEntries(variables.map((word) => unquote(word).split(/=(.*)/s, 2))) };
    const inner = scripts
      .filter((script) => !around.some(({ dir, text }) => dir === script.dir && text === script.text))
      .flatMap((script) => parseScript(script.text, script.dir, env).map((each) => visit(each, [script, ...around])));
    const last = scripts.at(-1);
    if (!last || kindByName(last.name) !== 'test' || !hidesItsRunner(inner.flatMap(leavesOf), last))
      return { call, inner };
    const tests: DevTool = { kind: 'test', stack: last.stack, name: last.name };
    return { call, inner: [{ call: { ...call, standsAlone: false }, inner: [], tool: tests }] };
  };
  return visit(outermost, []);
}

export function leavesOf(command: CallTree): LeafCall[] {
  return command.tool ? [command as LeafCall] : command.inner.flatMap(leavesOf);
}

function scriptsOf(repo: RepoFiles, dir: string, words: string[]): RepoScript[] | undefined {
  const [program = '', ...args] = words;
  if (program === 'make' || program === 'gmake') return makeScripts(repo, dir, args) ?? [];
  const isShell = /^(ba|z)?sh$/.test(program);
  const operand = isShell ? (args.find((arg) => !arg.startsWith('-')) ?? '') : program;
  if (isShell && args.some((arg) => /^-\w*c$/.test(arg))) return [{ dir, name: '', text: operand }];
  const text = isShell || program.includes('/') ? repo.read('.', resolveDir(dir, operand)) : '';
  const isScript = text && (isShell || /^#!.*\b(ba|z)?sh\b/.test(text)) && !/(gradlew|mvnw|configure)$/.test(operand);
  return isScript ? [{ dir, name: operand.replace(/.*\//, ''), text }] : packageScripts(repo, dir, words);
}

/** Whether a script shows no test runner: it has only shell tools such as `grep`, or its recipe is in an unread file. */
function hidesItsRunner(leaves: LeafCall[], { stack }: RepoScript): boolean {
  if (leaves.length === 0) return !stack;
  return leaves.every(({ tool }) => tool.kind === 'idle') && leaves.some(({ tool }) => !DOES_NOTHING.test(tool.name));
}

/** The kind of an unknown program is taken from the name of the nearest script around it. */
function inContext(tool: DevTool, around: RepoScript[]): DevTool {
  const named =
    around
      .map(({ name }) => (/^(pre|mail)test/.test(name) ? 'build' : kindByName(name)))
      .find((kind) => kind !== 'unknown') ?? 'unknown';
  const stack = around.find((script) => script.stack)?.stack ?? tool.stack;
  if (tool.kind === 'unknown') return { ...tool, kind: named, stack };
  return tool.kind === 'build' && named === 'check' ? { ...tool, kind: 'check' } : tool;
}
