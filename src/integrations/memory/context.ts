// Adds the graph's notes on a draft's files and title to its "Graph context". Existing notes stay.
import { sectionsIn, specLinesIn, textOf } from '../../base/markdown.ts';
import type { Task } from '../../tasks/task.ts';
import { editTaskFile } from '../../tasks/transitions.ts';
import { type Answer, askGraph, graphProjectOf, lineOf } from './graph.ts';
import { contextQuery } from './queries.ts';

/** Few enough for the person to read before approving. */
const CONTEXT_ROWS = 12;
/** The sections of a spec that come after "Graph context". */
const LATER = /^## +(the part this builds|constraints that bite here|approach|out of scope|definition of done)/i;

export function addGraphContext(task: Task): Answer | undefined {
  const { title, files, spec } = task.terms;
  const scope = { project: graphProjectOf(task), limit: CONTEXT_ROWS };
  const answer = askGraph(task, contextQuery(scope, title, files), CONTEXT_ROWS);
  const rows = answer?.rows.filter((row) => !spec.includes(lineOf(row))) ?? [];
  if (rows.length > 0) {
    const items = rows.map((row) => `- ${lineOf(row)}\n`).join('');
    editTaskFile(task, (text) => withItems(text, Buffer.from(items).toString('latin1')));
  }
  return answer && { ...answer, rows };
}

function withItems(text: string, items: string): string {
  const lines = specLinesIn(text);
  const [section] = sectionsIn(lines, /^## +graph context[ \t:]*$/i);
  const last = section?.at(-1)?.number ?? lines.findIndex((line) => line.heading && LATER.test(line.text));
  const end = textOf(lines.slice(0, last)).length;
  const before = text.slice(0, end).replace(/[\r\n]+$/, '');
  const opening = !section ? '\n\n## Graph context\n\n' : /\n- .*$/.test(before) ? '\n' : '\n\n';
  const added = `${opening}${items}${end < text.length ? '\n' : ''}`;
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  return before + added.replaceAll('\n', newline) + text.slice(end);
}
