// The demo's client. It follows a script, but goes through the same hook and commands as a real one.

import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { runProgram } from '../../base/run-program.ts';
import { wrapText } from '../../protocol/width.ts';
import { prompts } from './prompts.js';
import { TURNS } from './script.ts';

/** Long enough to follow by eye. */
const STEP_MS = 600;
const task = process.env.CREW_TASK ?? '';
const turns = [...(TURNS[task] ?? [])];
const crew = (args: string[], input?: string) => runProgram('crew', args, { input }).stdout.trim();

/** Wraps between words, as a real client does. */
function show(mark: string, text: string): void {
  const rows = wrapText(text, process.stdout.columns - 4);
  console.log(`${mark} ${rows.join('\n  ')}`);
}

async function say(text: string): Promise<void> {
  show('●', text);
  await delay(STEP_MS);
}

async function work(): Promise<void> {
  for (const [path, text] of Object.entries(turns.shift() ?? {})) {
    const event = { hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: { file_path: path } };
    const refusal = crew(['hook', 'event'], JSON.stringify(event));
    if (!refusal) writeFileSync(path, text);
    const why = refusal && ` was refused: ${JSON.parse(refusal).hookSpecificOutput.permissionDecisionReason}`;
    await say(`Write ${path}${why}`);
  }
  await say(crew(['done']));
}

async function review(): Promise<void> {
  await say('Reading the spec and the diff');
  const hasFault = task === '001' && !readFileSync('greet.js', 'utf8').includes('stranger');
  const message = hasFault
    ? 'greet.js:1 greets "undefined" when there is no name; the spec asks for "stranger".'
    : 'It does what the spec asks, and a test shows it.';
  await say(message);
  crew(['verdict', task, hasFault ? 'changes' : 'pass', message]);
}

async function main(): Promise<void> {
  for await (const typed of prompts('A scripted agent. It uses no model.')) {
    console.log();
    show('>', typed.replace('\x1b[200~', '').split(/[\n\x1b]/)[0]!);
    console.log();
    if (task && typed.includes('from crew]')) await (process.argv.includes('--review') ? review() : work());
  }
}

main();
