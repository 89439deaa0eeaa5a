// A cell is four words: glyph, fg, bg, ext. The bits are xterm's own (common/buffer/Constants.ts), so cells copy cheaply.
export const CELL_WORDS = 4;

export const CODEPOINT = 0x1fffff;
export const CLUSTER = 0x200000;
export const WIDTH_SHIFT = 22;
export const BLANK = 0x20 | (1 << WIDTH_SHIFT);
/** The glyph of a wide character's right half. */
export const TAIL = 0;

export const COLOUR = 0x3ffffff;
export const COLOUR_MODE = 0x3000000;
export const RGB = 0x3000000;
export const PALETTE_256 = 0x2000000;
const PALETTE_16 = 0x1000000;

// In fg.
export const INVERSE = 0x4000000;
const BOLD = 0x8000000;
export const UNDERLINE = 0x10000000;
const BLINK = 0x20000000;
const INVISIBLE = 0x40000000;
const STRIKETHROUGH = 1 << 31;

// In bg.
const ITALIC = 0x4000000;
export const DIM = 0x8000000;
const OVERLINE = 0x40000000;
export const BG_FLAGS = ITALIC | DIM | OVERLINE;

// In ext, above the underline's colour.
export const UNDERLINE_SHIFT = 26;
export const UNDERLINE_STYLE = 7 << UNDERLINE_SHIFT;
export const LINK = 0x20000000;

export const RESET = '\x1b[m';

/** The sequence that sets exactly this style, whatever came before. */
export function sgr(fg: number, bg: number, ext: number): string {
  return fg || bg || ext ? `\x1b[0${codesFor(fg, bg)}m${fancyUnderline(ext)}` : RESET;
}

/** The sequence that changes one style to another. Unless a reset is needed or shorter, it names only what differs. */
export function restyle(oldFg: number, oldBg: number, oldExt: number, fg: number, bg: number, ext: number): string {
  const endsAttribute = ((oldFg & ~fg) | (oldBg & ~bg)) & ~COLOUR;
  const endsAllColour = (oldFg | oldBg) & COLOUR && !((fg | bg) & COLOUR);
  if (endsAttribute || endsAllColour || ext !== oldExt) return sgr(fg, bg, ext);
  const added = (word: number, old: number) => (word & ~old & ~COLOUR) | ((word ^ old) & COLOUR ? word & COLOUR : 0);
  let codes = codesFor(added(fg, oldFg), added(bg, oldBg));
  if (oldFg & COLOUR && !(fg & COLOUR)) codes += ';39';
  if (oldBg & COLOUR && !(bg & COLOUR)) codes += ';49';
  return `\x1b[${codes.slice(1)}m`;
}

function codesFor(fg: number, bg: number): string {
  let codes = '';
  if (fg & BOLD) codes += ';1';
  if (bg & DIM) codes += ';2';
  if (bg & ITALIC) codes += ';3';
  if (fg & BLINK) codes += ';5';
  if (fg & INVERSE) codes += ';7';
  if (fg & INVISIBLE) codes += ';8';
  if (fg & STRIKETHROUGH) codes += ';9';
  if (bg & OVERLINE) codes += ';53';
  codes += colourCodes(fg, 30) + colourCodes(bg, 40);
  if (fg & UNDERLINE) codes += ';4';
  return codes;
}

export function hyperlink(uri: string): string {
  return `\x1b]8;;${uri}\x1b\\`;
}

function colourCodes(colour: number, base: number): string {
  const mode = colour & COLOUR_MODE;
  const low = colour & 0xff;
  if (mode === 0) return '';
  if (mode === PALETTE_16) return `;${low < 8 ? base + low : base + 52 + low}`;
  if (mode === RGB) return `;${base + 8};2;${(colour >> 16) & 0xff};${(colour >> 8) & 0xff};${low}`;
  return `;${base + 8};5;${low}`;
}

// The underline's shape and colour are separate sequences, so a terminal that rejects colons still gets the rest.
function fancyUnderline(ext: number): string {
  const style = (ext & UNDERLINE_STYLE) >> UNDERLINE_SHIFT;
  const shape = style > 1 ? `\x1b[4:${style}m` : '';
  const mode = ext & COLOUR_MODE;
  if (mode === 0) return shape;
  const colour = mode === RGB ? `2::${(ext >> 16) & 0xff}:${(ext >> 8) & 0xff}:${ext & 0xff}` : `5:${ext & 0xff}`;
  return `${shape}\x1b[58:${colour}m`;
}
