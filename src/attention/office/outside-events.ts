// Reads the lines that outside agents' hooks write, and gives each session a mark: A to Z, then A2 and so on.
import { relative } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import type { OutsideEvent } from '../../protocol/office.ts';
import { PHASES, SEVERITIES, type Severity } from '../../protocol/runs.ts';
import { oneLine } from '../../protocol/text.ts';

/** How many sessions keep their marks. Past this number, the oldest session is forgotten. */
const MAX_SESSIONS = 1000;

export class OutsideReader {
  readonly #marks = new Map<string, string>();
  #count = 0;

  constructor(private readonly root: string) {}

  /** Returns [] for a line that is incomplete or is no event. */
  read(line: string): OutsideEvent | [] {
    const fields: Record<string, unknown> = attempt(() => JSON.parse(line)) ?? {};
    const field = (name: string, length?: number) =>
      typeof fields[name] === 'string' ? oneLine(fields[name], length) : '';
    const type = field('type', 40);
    const at = typeof fields.at !== 'object' && new Date(fields.at as string).getTime();
    if (!type || !at) return [];
    const agent = field('agent', 40);
    return {
      at,
      type,
      mark: this.#markOf(field('session_id', 100)),
      agent,
      isMention: fields.from === 'user',
      words: field('prompt') || field('output_summary'),
      text: this.#describe(type, agent, field),
      rung: PHASES.find((rung) => type === 'pipeline.stage' && rung === field('stage').toUpperCase()),
      ...(type === 'issue.found' && {
        issue: { persona: agent, severity: severityOf(field('severity')), title: field('title') },
      }),
    };
  }

  #describe(type: string, agent: string, field: (name: string) => string): string {
    const who = agent || 'the session';
    const texts = new Map([
      ['session.start', 'the session began a turn'],
      ['session.end', 'the session finished a turn'],
      ['session.left', 'the session was closed'],
      ['agent.dispatched', `${who} was dispatched`],
      ['agent.completed', `${agent || 'every subagent'} finished`],
      ['file.written', `${who} wrote ${field('path').replace(/^\/.*/, (path) => relative(this.root, path))}`],
      ['issue.found', `${who} found an issue (${field('severity')}): ${field('title')}`],
      ['pipeline.stage', `the stage is ${field('stage')}`],
    ]);
    return texts.get(type) ?? (field('text') || type);
  }

  #markOf(session: string): string {
    if (!this.#marks.has(session)) {
      const round = Math.floor(this.#count / 26);
      this.#marks.set(session, String.fromCharCode(65 + (this.#count++ % 26)) + (round > 0 ? round + 1 : ''));
      if (this.#marks.size > MAX_SESSIONS) this.#marks.delete(this.#marks.keys().next().value!);
    }
    return this.#marks.get(session)!;
  }
}

/** buildcrew's `med`, and any word that is not known, count as medium. */
function severityOf(word: string): Severity {
  return SEVERITIES.find((severity) => severity === word.toLowerCase()) ?? 'medium';
}
