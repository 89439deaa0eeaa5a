// Reads the shell calls in a workflow job's steps, and in the local actions that they use.
import { parseScript, type ShellCall, type Variables } from '../commands/shell.ts';
import { type Fields, objectOf, type RepoFiles, resolveDir } from '../repo-files.ts';
import { interpolate, isTrue, mayRun } from './expression.ts';

/** How deep local workflows and actions are followed. */
export const MAX_NESTING = 3;

/** Actions that run a command, which is built from their inputs. */
const ACTIONS: [name: RegExp, command: (inputs: Variables) => string][] = [
  [/^golangci\/golangci-lint-action@/, () => 'golangci-lint run'],
  [/^actions-rs\/cargo@/, ({ command = '', args = '' }) => `cargo ${command} ${args}`],
  [/^gradle\/gradle-build-action@/, ({ arguments: args }) => (args ? `gradle ${args}` : '')],
  [/^nick-(fields|invision)\/retry@/, ({ command = '' }) => command],
];

/** The values that a workflow passes to its jobs, and a job to its steps. */
export interface WorkflowScope {
  context: Fields;
  dir: string;
  env: Variables;
}

export function within(outer: WorkflowScope, fields: Fields): WorkflowScope {
  const env = { ...outer.env, ...textsOf(fields.env, outer) };
  const context = { ...outer.context, env };
  const dir = fields['working-directory'] ?? objectOf(objectOf(fields.defaults).run)['working-directory'];
  return { context, env, dir: dir ? resolveDir('.', interpolate(dir, context)) : outer.dir };
}

export function callsOfSteps(repo: RepoFiles, steps: unknown, job: WorkflowScope, depth = 0): ShellCall[] {
  return [steps ?? []].flat().flatMap((value) => {
    const step = objectOf(value);
    const scope = within(job, step);
    const { context, dir, env } = scope;
    if (!mayRun(step.if, context) || isTrue(step['continue-on-error'], context)) return [];
    if (step.run)
      return /^(python|node|cmd)/.test(String(step.shell)) ? [] : parseScript(interpolate(step.run, context), dir, env);

    const uses = String(step.uses);
    const inputs = textsOf(step.with, scope);
    const command = ACTIONS.find(([name]) => name.test(uses))?.[1](inputs);
    if (command) return parseScript(command, resolveDir('.', inputs['working-directory'] ?? '.'), env);
    if (!uses.startsWith('./') || depth >= MAX_NESTING) return [];
    const file = repo.has(uses, 'action.yml') ? 'action.yml' : 'action.yaml';
    const action = repo.readYaml(uses, file);
    // A job's default folder does not reach into an action.
    const inner = { env, dir: '.', context: { ...context, inputs: inputsOf(action.inputs, step.with, scope) } };
    return callsOfSteps(repo, objectOf(action.runs).steps, inner, depth + 1);
  });
}

export function inputsOf(declared: unknown, given: unknown, { context }: WorkflowScope): Fields {
  const defaults = Object.entries(objectOf(declared)).map(([name, input]) => [name, objectOf(input).default]);
  const entries = [...defaults, ...Object.entries(objectOf(given))];
  return Object.fromEntries(
    entries.map(([name, value]) => [name, typeof value === 'string' ? interpolate(value, context) : value]),
  );
}

function textsOf(fields: unknown, { context }: WorkflowScope): Variables {
  return Object.fromEntries(Object.entries(objectOf(fields)).map(([name, text]) => [name, interpolate(text, context)]));
}
