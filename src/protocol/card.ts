import { type Comment, countComments, type DiffSize, placeOf, visibleDiff } from './diff.ts';
import {
  type Card,
  describeCaveats,
  describeGrant,
  describeNotableGrants,
  type Touch,
  withoutUnfilled,
} from './tasks.ts';
import { plainText, plural } from './text.ts';

/** A card with the state of its review. */
export interface ReviewCard extends Card {
  size: DiffSize;
  comments: Comment[];
}

export interface CardLine {
  text: string;
  kind: 'heading' | 'text' | 'good' | 'bad' | 'faint' | 'added' | 'removed' | 'hunk';
  /** The columns of the label that the line begins with. When it wraps, its further rows begin past the label. */
  labelWidth?: number;
}

const GATE_LINES = { passed: 9, failed: 15 };
/** More file names would push the evidence off the screen. The diff lists all files. */
const NAMED_FILES = 8;
const LABEL_WIDTH = 10;

/** A card as lines, for the command and the dashboard alike. The evidence comes before the spec, and the diff last. */
export function cardLines(card: ReviewCard): CardLine[] {
  const note = card.wayOn ?? card.note;
  const { id, rounds, size, comments, terms, question, gate, verdict, stale, changed } = card;
  const lines: CardLine[] = [];
  const add = (text: string, kind: CardLine['kind'] | ((line: string) => CardLine['kind']) = 'text') => {
    for (const line of plainText(text).replaceAll('\t', '    ').split('\n'))
      lines.push({ text: line, kind: typeof kind === 'string' ? kind : kind(line) });
  };
  const field = (label: string, value: string) => {
    const first = lines.length;
    add(label.padEnd(LABEL_WIDTH) + value);
    lines[first]!.labelWidth = LABEL_WIDTH;
  };
  add(`${id} ${card.title}`, 'heading');
  const round = rounds > 0 ? ` · round ${rounds} of ${card.roundLimit}` : '';
  add(
    `${card.status}${note && !question ? `: ${note}` : ''}${round}`,
    card.waitsFor === 'unblocking' ? 'bad' : 'faint',
  );
  if (question) {
    const asks = question.paths.length > 0 ? `Asks to change ${question.paths.join(', ')}` : 'Asks';
    add(`\n${asks}: ${question.text}`, 'heading');
    if (question.objection) add(`That is for you to allow, because ${question.objection}.`);
  }
  add('');
  field('Files', terms.files.join(', ') || 'none');
  for (const grant of card.grants) field('Granted', describeGrant(grant));
  field('Branch', `${terms.branch} → ${terms.base}${terms.remote ? ` on ${terms.remote}, by pull request` : ''}`);
  if (card.clients) field('Agents', `worker: ${card.clients.worker} · reviewer: ${card.clients.reviewer}`);
  if (card.message) field('Message', card.message);
  if (card.url) field('Request', card.url);
  field('Commands', [...terms.prepare, terms.verify || 'verify is not set'].join(' ; '));
  for (const { paths, command } of terms.checks ?? []) field('Check', `${command}  (for ${paths.join(', ')})`);
  if (card.sandbox) field('Sandbox', card.sandbox);
  if (terms.deploy) field('Deploy', terms.deploy);
  for (const [label, value] of Object.entries({ After: terms.after.join(', '), Proven: terms.env, Model: terms.model }))
    if (value) field(label, value);
  const more = changed.length > NAMED_FILES ? ` and ${changed.length - NAMED_FILES} more` : '';
  if (changed.length > 0) {
    field('Changed', `${changed.slice(0, NAMED_FILES).join(', ')}${more}`);
    field('Diff', `${plural(size.files, 'file')}, +${size.added} −${size.removed}`);
    const moved = card.hasBaseMoved ? 'moved' : 'not moved';
    if (!card.merged) field('Base', `${terms.base} has ${moved}; the gate runs on the merged tree first`);
  }
  if (card.touchCount > 0) field('Touches', describeTouches(card.touches));
  if (card.warning) add(`\n! It ${card.warning}.`, 'bad');
  for (const caveat of [...describeCaveats(card), ...describeNotableGrants(card.grants)]) add(`\n! ${caveat}`, 'bad');
  if (comments.length > 0) add(`\n${countComments(comments)} not sent`, 'heading');
  for (const comment of comments) add(`${placeOf(comment)}  ${comment.text}`);
  if (card.feedback && !verdict) add(`\n✗ ${card.feedback}`, 'bad');
  if (stale) add(`\n✗ Not reviewed: ${stale} the review. Send it back, or run crew done ${id}.`, 'bad');
  if (verdict && !stale) {
    const hasPassed = verdict.kind === 'pass';
    const text = `Review: ${verdict.kind}, by ${verdict.by} in round ${rounds}`;
    add(`\n${hasPassed ? '✓' : '✗'} ${text}`, hasPassed ? 'good' : 'bad');
    if (verdict.message) add(verdict.message);
  }
  if (gate && !stale) {
    add(`\n${gate.ok ? '✓ Gate: passed' : '✗ Gate: failed'}`, gate.ok ? 'good' : 'bad');
    const lastLines = gate.output.split('\n').slice(-GATE_LINES[gate.ok ? 'passed' : 'failed']);
    add(lastLines.join('\n'), 'faint');
  }
  const spec = withoutUnfilled(terms.spec.replace(/^\s*# .*\n/, ''));
  add(`\n${spec}`, (line) => (line.startsWith('#') ? 'heading' : 'text'));
  const explained = card.touches.filter(({ detail }) => detail);
  if (explained.length > 0) add('\nWhat it needed you for', 'heading');
  for (const { kind, detail } of explained) add(`- ${kind}: ${detail}`);
  if (card.diff) add(`\n${visibleDiff(card.diff)}`, diffKind);
  return lines;
}

/** `4: approval, dialog ×2, merge` */
function describeTouches(touches: Touch[]): string {
  const counts = new Map<string, number>();
  for (const { kind } of touches) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return `${touches.length}: ${[...counts].map(([kind, count]) => (count > 1 ? `${kind} ×${count}` : kind)).join(', ')}`;
}

function diffKind(line: string): CardLine['kind'] {
  if (line.startsWith('diff ')) return 'heading';
  if (line.startsWith('@@')) return 'hunk';
  return line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : line.startsWith(' ') ? 'text' : 'faint';
}
