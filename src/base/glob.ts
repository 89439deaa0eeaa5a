import picomatch from 'picomatch';

/** A pattern list such as `@(a|b)`, a bracketed group, or one bracket or parenthesis. */
const SPECIAL = /\\.|[?*+@!]\([^()/]*\|[^()/]*\)|[?*@!]\([^()/]*\)|\[[^[\]/]+\]|[()[\]+|]/g;
/** `[0-9]`, `[a-zA-Z]`, or one letter in both cases, such as `[Rr]`. No route has such a name. */
const CHARACTER_CLASS = /^\[[!^]?(?:(?:\w-\w)+|([a-z])\1)\]$/i;

export function isGlob(entry: string): boolean {
  return /[*?{]/.test(entry);
}

/** Web frameworks name folders `[id]` and `(auth)`, so brackets and parentheses are text unless they plainly are a pattern. */
export function matchesGlob(glob: string, path: string): boolean {
  const pattern = glob.replace(SPECIAL, (found, at: number) => {
    const text = found.replace(/[()[\]+|.]/g, '\\$&');
    if (!found.startsWith('[')) return found.length > 1 ? found : text;
    const isExtension = /\*[^/]*$/.test(glob.slice(0, at)) && /^\[[a-z]{1,3}\]$/i.test(found) && glob[at - 1] !== '*';
    return isExtension || CHARACTER_CLASS.test(found) ? found : text;
  });
  return picomatch.isMatch(path, pattern, { dot: true, nonegate: true, posix: true });
}
