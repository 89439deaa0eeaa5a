// Each marker is one narrow Armenian letter: no load and no multiplexer draws one, and no diff can split one.
export const READY = 'Ա';
export const DONE = 'Ջ';

/** What the echo program shows for a key from a to z. */
export const echoOf = (key) => String.fromCharCode('ա'.charCodeAt(0) + key.charCodeAt(0) - 'a'.charCodeAt(0));

/** Tells one of up to twenty panes from the others. */
export const markOf = (index) => String.fromCharCode(READY.charCodeAt(0) + 1 + index);
