// Runs queries through the command of the memory graph, which is a separate program.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { findProgram } from '../../base/executables.ts';
import { runProgram } from '../../base/run-program.ts';
import { UNSET } from '../../project/config/config.ts';
import { codeOf } from '../../protocol/errors.ts';
import { formatBytes, LIMITS } from '../../protocol/limits.ts';
import { lastLine, oneLine, plainText, sentence } from '../../protocol/text.ts';
import type { Repository } from '../../tasks/task.ts';

export const GRAPH_LIMITS = { defaultRows: 40, rows: 500, valueLength: 1000, bytes: 32 * 1024 } as const;

export type Row = Record<string, string>;

export interface Answer {
  rows: Row[];
  /** Why rows are missing. */
  note?: string;
}

export const graphCommand = (): string => process.env.CREW_GRAPH_CLI || 'claude-memory-graph';

export const findGraph = (): string[] | undefined => findProgram(graphCommand(), process.env, process.cwd());

/** A graph that is installed only as a Claude Code plugin has a store and can be written to, but has no command. */
export function hasGraph(): boolean {
  const store = process.env.MEMORY_GRAPH_PATH || join(homedir(), '.claude', 'memory-graph', 'store');
  return existsSync(store) || Boolean(findGraph());
}

export function graphProjectOf({ project, config }: Repository): string {
  const named = config.graphProject?.trim();
  return named && named !== UNSET ? named : config.project || project.name;
}

/** Undefined if the graph is not installed. A failure becomes a note, since the graph must never hold up work. */
export function askGraph({ config }: Repository, sparql: string, limit: number): Answer | undefined {
  const [program, ...leading] = findGraph() ?? [];
  if (!program) return undefined;
  const { ok, stdout, stderr, error } = runProgram(program, [...leading, 'query', sparql], {
    env: { ...process.env, PYTHONIOENCODING: 'utf-8' },
    timeout: config.graphSeconds * 1000,
    killSignal: 'SIGKILL',
    maxBuffer: LIMITS.textFileBytes,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  if (ok) return bounded(rowsIn(stdout), limit);
  const causes: Record<string, string> = {
    ETIMEDOUT: `no answer in ${config.graphSeconds} s`,
    ENOBUFS: `its answer is over ${formatBytes(LIMITS.textFileBytes)}`,
  };
  // Python puts the cause on the last line of a traceback.
  const cause = error ? (causes[codeOf(error) ?? ''] ?? error.message) : lastLine(stderr.trim());
  return { rows: [], note: sentence(`The memory graph could not be read: ${oneLine(cause || 'its command failed')}`) };
}

/** A row on one line, so that nothing in it can pass for a heading. */
export function lineOf({ type, name, label = name, ...rest }: Row): string {
  const head = [type?.replace(/^mem:/, ''), label].filter(Boolean).join(': ');
  return [head, ...Object.values(rest)]
    .map((value) => oneLine(value, 2 * GRAPH_LIMITS.valueLength))
    .filter(Boolean)
    .join(' — ');
}

/** A SELECT gives a JSON array. Other queries give lines of text. */
function rowsIn(output: string): object[] {
  const text = output.trim();
  if (text === '' || text === 'No results.') return [];
  const rows: unknown = attempt(() => JSON.parse(text));
  if (Array.isArray(rows)) return rows.map((row) => (row && typeof row === 'object' ? row : { text: row }));
  return text.split('\n').map((line) => ({ text: line }));
}

function bounded(found: object[], limit: number): Answer {
  const { valueLength, bytes } = GRAPH_LIMITS;
  const clip = (text: string) => (text.length > valueLength ? `${text.slice(0, valueLength)}…` : text);
  const rows: Row[] = [];
  let size = 0;
  for (const whole of found.slice(0, limit)) {
    const row = Object.fromEntries(Object.entries(whole).map(([key, value]) => [key, clip(plainText(String(value)))]));
    size += Buffer.byteLength(JSON.stringify(row));
    if (size > bytes) return { rows, note: `There is more, past the limit of ${formatBytes(bytes)}. Ask for less.` };
    rows.push(row);
  }
  return { rows, note: found.length > limit ? `There are more rows than these ${limit}.` : undefined };
}
