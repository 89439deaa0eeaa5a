import type { Terminal } from '@xterm/headless';

/** The viewer's colours as X11 specifications, by OSC slot: `10` text, `11` background, `12` cursor, `4;N` palette. */
export type Colours = Map<string, string>;

export const COLOUR_SLOTS = ['10', '11', '12', ...Array.from({ length: 16 }, (_, index) => `4;${index}`)];

const PIXEL_MOUSE = 1016;

/** Answers what xterm leaves unanswered. A colour that no viewer has told us gets no answer rather than a guess. */
export function answerQueries({ parser }: Terminal, colours: Colours, reply: (text: string) => void): void {
  const answerColour = (slot: string) => {
    const colour = colours.get(slot);
    if (colour) reply(`\x1b]${slot};${colour}\x1b\\`);
  };
  for (const first of [10, 11, 12]) {
    parser.registerOscHandler(first, (data) => {
      for (const [offset, value] of data.split(';', 3).entries()) if (value === '?') answerColour(`${first + offset}`);
      return true;
    });
  }
  parser.registerOscHandler(4, (data) => {
    for (const [, index] of data.matchAll(/(?<!\d)(\d+);\?/g)) answerColour(`4;${index}`);
    return true;
  });
  parser.registerCsiHandler({ prefix: '>', final: 'q' }, () => {
    reply('\x1bP>|crew\x1b\\');
    return true;
  });
  // xterm would offer mouse positions in pixels, but viewers give us cells.
  parser.registerCsiHandler({ prefix: '?', intermediates: '$', final: 'p' }, ([mode]) => {
    if (mode === PIXEL_MOUSE) reply(`\x1b[?${PIXEL_MOUSE};0$y`);
    return mode === PIXEL_MOUSE;
  });
}
