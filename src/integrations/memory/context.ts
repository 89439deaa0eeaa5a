import type { Task } from '../../tasks/task.ts';
import { editTaskFile } from '../../tasks/transitions.ts';
import { type Answer, askGraph, graphProjectOf, lineOf } from './graph.ts';
import { contextQuery } from './queries.ts';
import { sectionNamed } from './section.ts';

/** Few enough for the person to read before approving. */
const CONTEXT_ROWS = 12;
/** The sections that follow it in a spec. */
const LATER = /^## +(the part this builds|constraints that bite here|approach|out of scope|definition of done)/im;

/** Adds what the graph knows of a draft's files and title to its "Graph context". What is there already stays. */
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
  const section = sectionNamed('Graph context').exec(text);
  const end = section ? section.index + section[0].length : (LATER.exec(text)?.index ?? text.length);
  const before = text.slice(0, end).replace(/[\r\n]+$/, '');
  const opening = !section ? '\n\n## Graph context\n\n' : /\n- .*$/.test(before) ? '\n' : '\n\n';
  const added = `${opening}${items}${end < text.length ? '\n' : ''}`;
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  return before + added.replaceAll('\n', newline) + text.slice(end);
}
