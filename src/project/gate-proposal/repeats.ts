import { toolOf } from './commands/tools.ts';
import { lineOf, unwrap } from './commands/wrappers.ts';
import type { Step, Work } from './steps.ts';

/** Leaves out each step whose work the others do. Of two that do the same, the first stays. */
export function withoutRepeats(steps: Step[]): Step[] {
  const kept = [...new Set(steps)].map((step) => ({ step, does: step.work.map(identity) }));
  for (let at = kept.length - 1; at >= 0; at--) {
    const others = new Set(kept.flatMap(({ does }, index) => (index === at ? [] : does)));
    if (kept[at]!.does.every((work) => others.has(work))) kept.splice(at, 1);
  }
  return kept.map(({ step }) => step);
}

/** A compiler's tools work on a whole component, so a second run with other options counts as a repeat. */
function identity({ call, component, tool }: Work): string {
  const line = lineOf(unwrap(call.words).words);
  const isWhole = /^(cargo|go|jvm)$/.test(component.stack) && toolOf(line).stack;
  if (isWhole) return `${component.dir} ${component.stack} ${tool.kind === 'test' ? '' : tool.name}`;
  return `${call.dir} ${component.stack === 'python' ? line.replace(/ -\S+/g, '') : line}`;
}
