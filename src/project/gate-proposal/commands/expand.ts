import { unquote } from '../../../base/shell-syntax.ts';
import { type Checkout, resolveDir } from '../checkout.ts';
import { makeScripts } from './makefile.ts';
import { reportsOf } from './mend.ts';
import { packageScripts } from './package-scripts.ts';
import { type Call, parseScript } from './shell.ts';
import { type Kind, kindByName, type StackName, type Tool, toolOf } from './tools.ts';
import { lineOf, unwrap } from './wrappers.ts';

/** Scripts may call each other in circles, and many times over. */
const MAX_SCRIPTS = 2000;
const MAX_DEPTH = 12;
const DOES_NOTHING = /^(echo|printf|true|:|exit)$/;
const OTHER_MACHINE = /^(GOOS|GOARCH|CARGO_BUILD_TARGET)=[^"']/;

/** A package script, a make recipe or a shell script. */
export interface Script {
  dir: string;
  name: string;
  text: string;
  stack?: StackName;
}

/** A call with all that it runs. Only one that runs no script has a tool. */
export interface Command {
  call: Call;
  inner: Command[];
  tool?: Tool;
}

export type Leaf = Command & { tool: Tool };

/** Looks through scripts and targets to the programs that they run. */
export function expand(checkout: Checkout, outermost: Call): Command {
  let count = 0;
  const visit = (call: Call, around: Script[]): Command => {
    const { variables, wrappers, words } = unwrap(call.words);
    const text = lineOf(words);
    const leaf = (tool: Tool): Command => ({ call, inner: [], tool });
    const tool = toolOf(text);
    const settings = [...variables, ...Object.entries(call.env).map((pair) => pair.join('='))];
    const isUnfit =
      settings.some((setting) => OTHER_MACHINE.test(setting)) ||
      reportsOf(wrappers, text).some((name) => !checkout.ignores(call.dir, name));
    if (isUnfit || count > MAX_SCRIPTS || around.length > MAX_DEPTH) return leaf({ ...tool, kind: 'unfit' });

    const scripts = scriptsOf(checkout, call.dir, words.map(unquote));
    if (!scripts) return leaf(inContext(tool, around));
    if (tool.kind === 'unfit' && scripts.length === 0) return leaf(tool);
    count += scripts.length;
    const env = { ...call.env, ...Object.fromEntries(variables.map((word) => unquote(word).split(/=(.*)/s, 2))) };
    const inner = scripts
      .filter((script) => !around.some(({ dir, text }) => dir === script.dir && text === script.text))
      .flatMap((script) => parseScript(script.text, script.dir, env).map((each) => visit(each, [script, ...around])));
    const last = scripts.at(-1);
    if (!last || kindByName(last.name) !== 'test' || !isOpaque(inner.flatMap(leavesOf), last)) return { call, inner };
    const tests: Tool = { kind: 'test', stack: last.stack, name: last.name };
    return { call, inner: [{ call: { ...call, standsAlone: false }, inner: [], tool: tests }] };
  };
  return visit(outermost, []);
}

export function leavesOf(command: Command): Leaf[] {
  return command.tool ? [command as Leaf] : command.inner.flatMap(leavesOf);
}

function scriptsOf(checkout: Checkout, dir: string, words: string[]): Script[] | undefined {
  const [program = '', ...args] = words;
  if (program === 'make' || program === 'gmake') return makeScripts(checkout, dir, args) ?? [];
  const isShell = /^(ba|z)?sh$/.test(program);
  const operand = isShell ? (args.find((arg) => !arg.startsWith('-')) ?? '') : program;
  if (isShell && args.some((arg) => /^-\w*c$/.test(arg))) return [{ dir, name: '', text: operand }];
  const text = isShell || program.includes('/') ? checkout.read('.', resolveDir(dir, operand)) : '';
  const isScript = text && (isShell || /^#!.*\b(ba|z)?sh\b/.test(text)) && !/(gradlew|mvnw|configure)$/.test(operand);
  return isScript ? [{ dir, name: operand.replace(/.*\//, ''), text }] : packageScripts(checkout, dir, words);
}

/** Tests made of shell tools such as `grep`, or a target whose recipe is in a file that was not followed. */
function isOpaque(leaves: Leaf[], { stack }: Script): boolean {
  if (leaves.length === 0) return !stack;
  return leaves.every(({ tool }) => tool.kind === 'idle') && leaves.some(({ tool }) => !DOES_NOTHING.test(tool.name));
}

/** A program that is not well known does what the nearest script's name says. */
function inContext(tool: Tool, around: Script[]): Tool {
  const named = around.map(({ name }) => kindOfScript(name)).find((kind) => kind !== 'unknown') ?? 'unknown';
  const stack = around.find((script) => script.stack)?.stack ?? tool.stack;
  if (tool.kind === 'unknown') return { ...tool, kind: named, stack };
  return tool.kind === 'build' && named === 'check' ? { ...tool, kind: 'check' } : tool;
}

function kindOfScript(name: string): Kind {
  return /^(pre|mail)test/.test(name) ? 'build' : kindByName(name);
}
