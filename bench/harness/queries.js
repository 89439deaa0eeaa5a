import { COLUMNS, ROWS } from './size.js';

const CELL = { width: 8, height: 16 };
const QUERY = /\x1b(?:\[(>?0?c|>0?q|[56]n|1[468]t|\?\d+\$p)|\](1[01]|4;\d+);\?(?:\x07|\x1b\\))/g;
const LONGEST_QUERY = 16;

const ANSWERS = {
  c: '\x1b[?62;22c',
  '>c': '\x1b[>1;10;0c',
  '>q': '\x1bP>|bench\x1b\\',
  '5n': '\x1b[0n',
  '6n': '\x1b[1;1R',
  '14t': `\x1b[4;${ROWS * CELL.height};${COLUMNS * CELL.width}t`,
  '16t': `\x1b[6;${CELL.height};${CELL.width}t`,
  '18t': `\x1b[8;${ROWS};${COLUMNS}t`,
};

/** Returns a function from each piece of output to the answers it calls for. A scan costs far less than an emulator. */
export function createResponder() {
  let carried = '';
  return (piece) => {
    const text = carried + piece;
    let answers = '';
    let answeredTo = 0;
    for (const match of text.matchAll(QUERY)) {
      answers += match[1] ? answerControl(match[1]) : answerColour(match[2]);
      answeredTo = match.index + match[0].length;
    }
    carried = text.slice(Math.max(answeredTo, text.length - LONGEST_QUERY));
    return answers;
  };
}

function answerControl(query) {
  if (!query.endsWith('$p')) return ANSWERS[query.replace('0', '')];
  // Synchronized output is known and off; every other mode is unknown.
  const mode = query.slice(1, -2);
  return `\x1b[?${mode};${mode === '2026' ? 2 : 0}$y`;
}

const answerColour = (which) => `\x1b]${which};rgb:${which === '11' ? '0000/0000/0000' : 'cccc/cccc/cccc'}\x1b\\`;
