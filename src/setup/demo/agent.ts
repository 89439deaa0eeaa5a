// The demo's client. It follows a script, but goes through the same hook and commands as a real one.

import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { runProgram } from '../../base/run-program.ts';
import { wrapText } from '../../protocol/width.ts';
import { prompts } from './prompts.js';
import { findingIn, TURNS } from './script.ts';

/** Long enough to follow by eye. */
const STEP_MS = 600;
const task = process.env.CREW_TASK ?? '';
const turns = [...(TURNS[task] ?? [])];
const crew = (args: string[], input?: string) => runProgram('crew', args, { input }).stdout.trim();

/** Between words, as a real client would wrap it. */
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
    const answer = crew(
      ['hook', 'event'],
      JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: { file_path: path } }),
    );
    if (!answer) writeFileSync(path, text);
    await say(
      answer
        ? `Write ${path} was refused: ${JSON.parse(answer).hookSpecificOutput.permissionDecisionReason}`
        : `Write ${path}`,
    );
  }
  await say(crew(['done']));
}

async function review(): Promise<void> {
  await say('Reading the spec and the diff');
  const finding = findingIn(task, (path) => readFileSync(path, 'utf8'));
  await say(finding ?? 'It does what the spec asks, and a test shows it.');
  crew(['verdict', task, finding ? 'changes' : 'pass', finding ?? 'It does what the spec asks, and a test shows it.']);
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
