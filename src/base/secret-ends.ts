// Test runners shorten a long value, as in `'hunter2-very...nopqrstuvwxyz'`, and so print only its ends.

/** How much of a secret counts as a leak: next to a mark such as `...`, and anywhere else. */
const MIN_LENGTH = { atCut: 8, elsewhere: 12 };
/** `[N chars]` is the mark of Python's unittest. Two dots are enough, because a third may be counted as part of the secret. */
const CUT_FOLLOWS = /^(\.\.|…|\[\d+ chars)/;
const CUT_PRECEDES = /(\.\.|…|chars\])$/;
/** pytest's summary cuts a shortened value once more, which leaves a part of its middle. */
const BETWEEN_CUTS = /(?<=\.{3}|…).{8,200}?(?=\.{3}|…)/g;
/** Words, paths and addresses, with which many values begin or end, seldom have a digit next to a letter. */
const UNLIKE_WORDS = /[a-z]\d|\d[a-z]/i;

/** Where a text has enough of a secret's beginning or end to mean something. */
export function endsOfSecret(text: string, secret: string): [from: number, to: number][] {
  const { atCut, elsewhere } = MIN_LENGTH;
  const found: [number, number][] = [];
  if (secret.length <= atCut) return found;
  for (const { 0: part, index } of text.matchAll(BETWEEN_CUTS))
    if (secret.includes(part)) found.push([index, index + part.length]);
  for (const offset of [0, secret.length - atCut]) {
    const seed = secret.slice(offset, offset + atCut);
    for (let at = text.indexOf(seed); at >= 0; at = text.indexOf(seed, at + 1)) {
      const isSame = (index: number) => text[index] === (secret[index - at + offset] ?? '');
      let [from, to] = [at, at + atCut];
      while (isSame(to)) to++;
      while (isSame(from - 1)) from--;
      const isAtCut =
        offset === 0 ? CUT_FOLLOWS.test(text.slice(to, to + 16)) : CUT_PRECEDES.test(text.slice(0, from).slice(-6));
      if (isAtCut || (to - from >= elsewhere && UNLIKE_WORDS.test(text.slice(from, to)))) found.push([from, to]);
    }
  }
  return found;
}
