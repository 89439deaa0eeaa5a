// A task's diff as the person reviews it: limits, comments, and safe display of hidden characters.
import { plural } from './text.ts';

export const DIFF_LIMITS = {
  bytes: 80 * 1024 * 1024,
  lines: 2_000_000,
  /** For all unsent comments of a task together, which must fit in one message. */
  commentBytes: 512 * 1024,
  commentLength: 8000,
  /** Of the line that a comment quotes. */
  quoteLength: 300,
} as const;

export interface DiffSize {
  files: number;
  added: number;
  removed: number;
}

/** What a comment is about. Line 0 is the file as a whole. */
export interface Anchor {
  path: string;
  line: number;
  /** The line is one that the task removes, and has its number in the old file. */
  isRemoved: boolean;
  quote: string;
}

/** A comment by the person that has not been sent to the worker yet. */
export interface Comment extends Anchor {
  text: string;
  /** The commit that it was written about. */
  commit: string;
}

/** The commits that the person is reviewing. They stay fixed while the branch moves on. */
export interface Pin {
  /** The task's fingerprint, for `--seen`. */
  seen: string;
  /** The commit at which the task's branch left the base branch. */
  fork: string;
  head: string;
  /** The commit that the person looked at before this one. */
  lastLook?: string;
}

export const pinOf = ({ seen, fork, head, lastLook }: Pin): Pin => ({ seen, fork, head, lastLook });

/** Everything about a task's diff except its text. */
export interface DiffInfo extends Pin {
  id: string;
  title: string;
  /** A commit, or the tree of an earlier commit with the base merged in. */
  from: string;
  /** The diff holds only what changed since `lastLook`. */
  isNew: boolean;
  root: string;
  worktree?: string;
  comments: Comment[];
}

/** Characters that a terminal would obey, or that would hide or reorder code. Tabs and line breaks are not among them. */
export const UNSEEN =
  /[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]|\udb40[\udc00-\udc7f]/g;

/** `^[` or `<202e>`, as vim writes them. */
export function nameOfUnseen(character: string): string {
  const code = character.codePointAt(0)!;
  return code < 0x80 ? `^${String.fromCharCode(code ^ 0x40)}` : `<${code.toString(16)}>`;
}

/** A diff in which no character can hide. A carriage return that ends a line does no harm, and without it a patch would not apply. */
export function visibleDiff(diff: string): string {
  return diff.replace(UNSEEN, (found, at) => (diff.startsWith('\r\n', at) ? found : nameOfUnseen(found)));
}

/** A path or a line of code on one line, with nothing left out. */
export function spelledOut(text: string): string {
  return text.replace(UNSEEN, nameOfUnseen).replace(/[\t\n]/g, nameOfUnseen);
}

export function isSameAnchor(a: Anchor, b: Anchor): boolean {
  return a.path === b.path && a.line === b.line && a.isRemoved === b.isRemoved && a.quote === b.quote;
}

export function placeOf({ path, line, isRemoved }: Anchor): string {
  return `${spelledOut(path)}${line > 0 ? `:${line}` : ''}${isRemoved ? ' (removed)' : ''}`;
}

/** The comments as the worker gets them. */
export function commentsText(comments: Comment[], head: string | undefined): string {
  const texts = comments.map((comment) => {
    const { line, quote, text, commit } = comment;
    const age = commit === head ? '' : `, as of commit ${commit.slice(0, 10)}`;
    return `${placeOf(comment)}${age}\n${line > 0 ? `> ${quote.replace(UNSEEN, nameOfUnseen)}\n` : ''}${text}`;
  });
  return texts.join('\n\n');
}

export const countComments = ({ length }: Comment[]): string => plural(length, 'comment');
