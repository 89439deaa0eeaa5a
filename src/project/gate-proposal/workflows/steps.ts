import { posix } from 'node:path';
import { type Checkout, resolveDir } from '../checkout.ts';
import { type Call, parseScript, type Variables } from '../commands/shell.ts';
import { type Fields, objectOf, readYaml } from '../read-yaml.ts';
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

/** What a workflow, a job or a step hands down. */
export interface Scope {
  context: Fields;
  dir: string;
  env: Variables;
}

export function within(outer: Scope, fields: Fields): Scope {
  const env = { ...outer.env, ...textsOf(fields.env, outer) };
  const context = { ...outer.context, env };
  const dir = fields['working-directory'] ?? objectOf(objectOf(fields.defaults).run)['working-directory'];
  return { context, env, dir: dir ? resolveDir('.', interpolate(dir, context)) : outer.dir };
}

export function callsOfSteps(checkout: Checkout, steps: unknown, job: Scope, depth = 0): Call[] {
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
    const action = readYaml(
      checkout,
      posix.join(uses, checkout.has(uses, 'action.yml') ? 'action.yml' : 'action.yaml'),
    );
    // A job's default folder does not reach into an action.
    const inner = { env, dir: '.', context: { ...context, inputs: inputsOf(action.inputs, step.with, scope) } };
    return callsOfSteps(checkout, objectOf(action.runs).steps, inner, depth + 1);
  });
}

export function inputsOf(declared: unknown, given: unknown, { context }: Scope): Fields {
  const defaults = Object.entries(objectOf(declared)).map(([name, input]) => [name, objectOf(input).default]);
  const entries = [...defaults, ...Object.entries(objectOf(given))];
  return Object.fromEntries(
    entries.map(([name, value]) => [name, typeof value === 'string' ? interpolate(value, context) : value]),
  );
}

function textsOf(fields: unknown, { context }: Scope): Variables {
  return Object.fromEntries(Object.entries(objectOf(fields)).map(([name, text]) => [name, interpolate(text, context)]));
}
