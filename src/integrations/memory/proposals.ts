// Collects the graph writes that a task proposes, from its file, its worker's copy and its plan.
import { join, relative } from 'node:path';
import { readText } from '../../base/files.ts';
import { tryGit } from '../../base/git.ts';
import { itemsIn, sectionsIn, specLinesIn, textOf } from '../../base/markdown.ts';
import { proposedWrites } from '../../mission/maps/propose.ts';
import { checkoutOf, locateInProject } from '../../project/checkouts.ts';
import { messageOf } from '../../protocol/errors.ts';
import { plainText } from '../../protocol/text.ts';
import type { Task } from '../../tasks/task.ts';

const PLACEHOLDER = /^\P{L}*((none|nothing|n\/a)\P{L}*)?$/iu;

/** If one source cannot be read, the other sources are still read. */
export function proposalsOf(task: Task): { texts: string[]; faults: string[] } {
  const faults: string[] = [];
  const inMainCheckout = () => inFile(task, task.path);
  const texts = [inMainCheckout, inWorkersCopy, proposedWrites].flatMap((source) => {
    try {
      return source(task);
    } catch (error) {
      faults.push(messageOf(error));
      return [];
    }
  });
  return { texts: texts.map((text) => plainText(text).trim()), faults };
}

function inWorkersCopy(task: Task): string[] {
  const { project, terms } = task;
  const path = relative(project.root, task.path);
  const checkout = checkoutOf(project, terms.branch);
  if (checkout) return inFile(task, join(checkout.dir, path));
  const { ok, out } = tryGit(project.root, ['cat-file', 'blob', `refs/heads/${terms.branch}:${path}`]);
  return ok ? writesIn(plainText(out)) : [];
}

/** Ignores a link that leads out of the project, since the text is sent to a model. */
function inFile({ project }: Task, path: string): string[] {
  return writesIn((locateInProject(project, path) && readText(path)) || '');
}

/** Each item of the section's list is one write, with the lines that follow it. */
function writesIn(file: string): string[] {
  return sectionsIn(specLinesIn(file), /^## +graph writes proposed[ \t:]*$/i)
    .flatMap((section) => {
      const lines = specLinesIn(textOf(section.slice(1)).replace(/<!--[\s\S]*?-->/g, ''));
      // What stands before the list is a write too.
      const items = [{ number: 0, lead: '' }, ...itemsIn(lines).filter(({ depth }) => !depth)];
      return items.map(
        ({ number, lead }, at) => `${lead}\n${textOf(lines.slice(number, (items[at + 1]?.number ?? Infinity) - 1))}`,
      );
    })
    .filter((item) => !PLACEHOLDER.test(item));
}
