/**
 * Alternate screen, no autowrap, bracketed paste, focus reports and the title saved. Then keys in full: modifyOtherKeys,
 * and kitty's "disambiguate" and "alternate keys" where the terminal has them.
 */
export const ENTER_VIEW = '\x1b[?1049h\x1b[?7l\x1b[?2004h\x1b[?1004h\x1b[22;2t\x1b[>4;2m\x1b[>5u';

/** Undoes ENTER_VIEW and every mode that a frame may have set, even a frame that was cut short. */
export const LEAVE_VIEW =
  '\x1b[?2026l\x1b]8;;\x1b\\\x1b[0m\x1b[<u\x1b[>4;0m\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?1006l\x1b[?1004l\x1b[?2004l' +
  '\x1b[?7h\x1b[0 q\x1b[?25h\x1b[23;2t\x1b[?1049l';
