import { asciiWord, unicodeWord } from './words.js';

const RESET = '\x1b[0m';

// A theme's worth of styles, in each of the three colour depths.
const STYLES = [
  ...['32', '2', '31', '1', '36', '33', '1;34', '3', '4;35', '90'],
  ...['38;5;244', '38;5;114', '38;5;208', '38;5;75'],
  ...['38;2;215;119;87', '38;2;130;170;255', '38;2;195;232;141', '38;2;199;146;234', '48;2;34;68;42', '48;2;82;36;40'],
].map((parameters) => `\x1b[${parameters}m`);

const SCRIPTS = [
  [0x4e00, 0x62ff],
  [0x3041, 0x3096],
  [0xac00, 0xb0ff],
];
const CLUSTERS = ['👩‍💻', '👍🏽', '🇯🇵', '❤️', '🎉', 'e\u0301', 'น้ำ'];

/** ASCII with no escapes, at most `columns` wide. */
export function plainLine(random, columns) {
  let line = indent(random) + asciiWord(random);
  for (;;) {
    const word = asciiWord(random);
    if (line.length + 1 + word.length > columns) return line;
    line += ` ${word}`;
  }
}

/** Short runs of words, half of them styled, and one word in ten outside ASCII; at most `columns` wide. */
export function colouredLine(random, columns) {
  let line = indent(random);
  let room = columns - line.length;
  while (room > 0) {
    const words = [];
    for (let left = random.between(1, 4); left > 0 && room > 0; left--) {
      const { text, width } = random.chance(0.1) ? unicodeWord(random) : measured(asciiWord(random));
      room -= width + 1;
      if (room >= 0) words.push(text);
    }
    if (words.length === 0) break;
    line += random.chance(0.5) ? `${random.pick(STYLES)}${words.join(' ')}${RESET} ` : `${words.join(' ')} `;
  }
  return line.trimEnd();
}

/** Chinese, Japanese and Korean, with emoji sequences and combining marks. A line may wrap. */
export function wideLine(random, characters) {
  let line = '';
  while (line.length < characters) {
    const [first, last] = random.pick(SCRIPTS);
    for (let left = random.between(2, 12); left > 0; left--) line += String.fromCodePoint(random.between(first, last));
    line += random.chance(0.2) ? random.pick(CLUSTERS) : '、';
  }
  return line;
}

const indent = (random) => '  '.repeat(random.pickCommon([0, 1, 2, 3]));
const measured = (text) => ({ text, width: text.length });
