import type { Card } from './tasks.ts';
import { plainText } from './text.ts';

export interface CardLine {
  text: string;
  kind: 'heading' | 'text' | 'good' | 'bad' | 'faint' | 'added' | 'removed' | 'hunk';
}

const GATE_LINES = { passed: 9, failed: 15 };

/** A card as lines, for the command and the dashboard alike. The evidence comes before the spec, and the diff last. */
export function cardLines({
  id,
  title,
  status,
  note,
  rounds,
  terms,
  question,
  gate,
  verdict,
  stale,
  hasBaseMoved,
  changed,
  diff,
  merged,
  waitsFor,
}: Card): CardLine[] {
  const lines: CardLine[] = [];
  const add = (text: string, kind: CardLine['kind'] | ((line: string) => CardLine['kind']) = 'text') => {
    for (const line of plainText(text).replaceAll('\t', '    ').split('\n'))
      lines.push({ text: line, kind: typeof kind === 'string' ? kind : kind(line) });
  };
  add(`${id} ${title}`, 'heading');
  add(`${status}${note && !question ? `: ${note}` : ''}`, waitsFor === 'unblocking' ? 'bad' : 'faint');
  if (question)
    add(
      `\n${question.paths.length > 0 ? `Asks to change ${question.paths.join(', ')}` : 'Asks'}: ${question.text}`,
      'heading',
    );
  add(`\nFiles     ${terms.files.join(', ') || 'none'}`);
  add(`Branch    ${terms.branch} → ${terms.base}`);
  add(
    `Commands  ${[...terms.prepare, terms.verify || 'verify is not set'].join(' ; ')}${terms.deploy ? `\nDeploy    ${terms.deploy}` : ''}`,
  );
  for (const [label, value] of Object.entries({ After: terms.after.join(', '), Proven: terms.env, Model: terms.model }))
    if (value) add(`${label.padEnd(10)}${value}`);
  if (changed.length > 0) add(`Changed   ${changed.join(', ')}`);
  if (diff && !merged)
    add(
      `Base      ${terms.base} has ${hasBaseMoved ? 'moved' : 'not moved'}; the merged tree is gated before it lands`,
    );
  if (stale) add(`\n✗ Not reviewed: ${stale} the review. Send it back, or run crew done ${id}.`, 'bad');
  if (verdict && !stale)
    add(
      `\n${verdict.kind === 'pass' ? '✓' : '✗'} Review: ${verdict.kind}, by ${verdict.by} in round ${rounds}`,
      verdict.kind === 'pass' ? 'good' : 'bad',
    );
  if (verdict?.message && !stale) add(verdict.message);
  if (gate && !stale) add(`\n${gate.ok ? '✓ Gate: passed' : '✗ Gate: failed'}`, gate.ok ? 'good' : 'bad');
  if (gate && !stale)
    add(
      gate.output
        .split('\n')
        .slice(-GATE_LINES[gate.ok ? 'passed' : 'failed'])
        .join('\n'),
      'faint',
    );
  add(`\n${terms.spec.replace(/^\s*# .*\n/, '').trim()}`, (line) => (line.startsWith('#') ? 'heading' : 'text'));
  if (diff) add(`\n${diff}`, diffKind);
  return lines;
}

function diffKind(line: string): CardLine['kind'] {
  if (line.startsWith('diff ')) return 'heading';
  if (line.startsWith('@@')) return 'hunk';
  return line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : line.startsWith(' ') ? 'text' : 'faint';
}
