import stringWidth from 'string-width';

/** Latin letters, punctuation, arrows, boxes, shapes and ticks, none of which is an emoji by itself. */
const NARROW = /^[ -~\xa0-\xac\xae-\u02ff\u2010-\u2027\u2039\u203a\u2190-\u22ff\u2500-\u25fc\u2713-\u2727]*$/;

/** Replaces string-width in Ink's bundle. The original takes a millisecond for a row with one of the marks above. */
export default function quickWidth(text: string): number {
  const bare = text.replace(/\x1b\[[\d;]*m/g, '');
  return NARROW.test(bare) ? bare.length : stringWidth(text);
}
