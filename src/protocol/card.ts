import { type Comment, countComments, type DiffSize, placeOf, visibleDiff } from './diff.ts';
import { type Card, describeCaveats, withoutUnfilled } from './tasks.ts';
import { plainText, plural } from './text.ts';

/** A card with the state of its review. */
export interface ReviewCard extends Card {
  size: DiffSize;
  comments: Comment[];
}

export interface CardLine {
  text: string;
  kind: 'heading' | 'text' | 'good' | 'bad' | 'faint' | 'added' | 'removed' | 'hunk';
}

const GATE_LINES = { passed: 9, failed: 15 };
/** More would push the evidence off the screen. The diff has them all. */
const NAMED_FILES = 8;

/** A card as lines, for the command and the dashboard alike. The evidence comes before the spec, and the diff last. */
export function cardLines({
  id,
  title,
  status,
  note,
  rounds,
  roundLimit,
  size,
  comments,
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
  url,
  warning,
  clients,
  message,
  gateChanges,
  leftOut,
  isGateBlind,
  isGateTestless,
  feedback,
}: ReviewCard): CardLine[] {
  const lines: CardLine[] = [];
  const add = (text: string, kind: CardLine['kind'] | ((line: string) => CardLine['kind']) = 'text') => {
    for (const line of plainText(text).replaceAll('\t', '    ').split('\n'))
      lines.push({ text: line, kind: typeof kind === 'string' ? kind : kind(line) });
  };
  add(`${id} ${title}`, 'heading');
  const round = rounds > 0 ? ` · round ${rounds} of ${roundLimit}` : '';
  add(`${status}${note && !question ? `: ${note}` : ''}${round}`, waitsFor === 'unblocking' ? 'bad' : 'faint');
  if (question)
    add(
      `\n${question.paths.length > 0 ? `Asks to change ${question.paths.join(', ')}` : 'Asks'}: ${question.text}`,
      'heading',
    );
  add(`\nFiles     ${terms.files.join(', ') || 'none'}`);
  add(`Branch    ${terms.branch} → ${terms.base}${terms.remote ? ` on ${terms.remote}, by pull request` : ''}`);
  if (clients) add(`Agents    worker: ${clients.worker} · reviewer: ${clients.reviewer}`);
  if (message) add(`Message   ${message}`);
  if (url) add(`Request   ${url}`);
  add(`Commands  ${[...terms.prepare, terms.verify || 'verify is not set'].join(' ; ')}`);
  for (const { paths, command } of terms.checks ?? []) add(`Check     ${command}  (for ${paths.join(', ')})`);
  if (terms.deploy) add(`Deploy    ${terms.deploy}`);
  for (const [label, value] of Object.entries({ After: terms.after.join(', '), Proven: terms.env, Model: terms.model }))
    if (value) add(`${label.padEnd(10)}${value}`);
  const more = changed.length > NAMED_FILES ? ` and ${changed.length - NAMED_FILES} more` : '';
  if (changed.length > 0) {
    add(`Changed   ${changed.slice(0, NAMED_FILES).join(', ')}${more}`);
    add(`Diff      ${plural(size.files, 'file')}, +${size.added} −${size.removed}`);
  }
  if (changed.length > 0 && !merged)
    add(
      `Base      ${terms.base} has ${hasBaseMoved ? 'moved' : 'not moved'}; the merged tree is gated before it lands`,
    );
  if (warning) add(`\n! It ${warning}.`, 'bad');
  for (const caveat of describeCaveats({ gateChanges, leftOut, isGateBlind, isGateTestless }))
    add(`\n! ${caveat}`, 'bad');
  if (comments.length > 0) add(`\n${countComments(comments)} not sent`, 'heading');
  for (const comment of comments) add(`${placeOf(comment)}  ${comment.text}`);
  if (feedback && !verdict) add(`\n✗ ${feedback}`, 'bad');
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
  add(`\n${withoutUnfilled(terms.spec.replace(/^\s*# .*\n/, ''))}`, (line) =>
    line.startsWith('#') ? 'heading' : 'text',
  );
  if (diff) add(`\n${visibleDiff(diff)}`, diffKind);
  return lines;
}

function diffKind(line: string): CardLine['kind'] {
  if (line.startsWith('diff ')) return 'heading';
  if (line.startsWith('@@')) return 'hunk';
  return line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : line.startsWith(' ') ? 'text' : 'faint';
}
