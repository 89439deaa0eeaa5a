const CELL = { width: 9, height: 19 };
const MARGIN = 10;
const THEMES = {
  dark: {
    text: '#d8dee9',
    background: '#1b1f27',
    palette: ['#3b4252', '#e5737f', '#9ccc85', '#ebcb8b', '#7aa7f0', '#c08fd0', '#6cc7d9', '#d8dee9'],
  },
  light: {
    text: '#24292f',
    background: '#ffffff',
    palette: ['#24292f', '#cf222e', '#116329', '#9a6700', '#0969da', '#8250df', '#1b7c83', '#6e7781'],
  },
};

/** A picture of a headless terminal's screen, cell by cell. */
export function screenSvg(term, themeName = 'dark') {
  const theme = THEMES[themeName];
  const { active } = term.buffer;
  const shapes = [];
  for (let y = 0; y < term.rows; y++) {
    for (let x = 0; x < term.cols; x++) shapes.push(cellSvg(active.getLine(active.baseY + y).getCell(x), x, y, theme));
  }
  const size = `width="${term.cols * CELL.width + 2 * MARGIN}" height="${term.rows * CELL.height + 2 * MARGIN}"`;
  const font = 'font-family="DejaVu Sans Mono" font-size="15"';
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} ${font}><rect ${size} fill="${theme.background}"/>${shapes.join('')}</svg>`;
}

function cellSvg(cell, x, y, theme) {
  if (cell.getWidth() === 0) return '';
  let text = cell.isFgDefault() ? theme.text : colour(cell.getFgColor(), cell.isFgRGB(), theme);
  let fill = cell.isBgDefault() ? undefined : colour(cell.getBgColor(), cell.isBgRGB(), theme);
  if (cell.isInverse()) [text, fill] = [fill ?? theme.background, text];
  const left = MARGIN + x * CELL.width;
  const top = MARGIN + y * CELL.height;
  const box = `x="${left}" y="${top}" width="${CELL.width * cell.getWidth()}" height="${CELL.height}"`;
  const style = `${cell.isBold() ? ' font-weight="bold"' : ''}${cell.isDim() ? ' opacity=".55"' : ''}`;
  const characters = [...cell.getChars().trim()].map((character) => `&#${character.codePointAt(0)};`).join('');
  const glyph = characters && `<text x="${left}" y="${top + 15}" fill="${text}"${style}>${characters}</text>`;
  return (fill ? `<rect ${box} fill="${fill}"/>` : '') + glyph;
}

function colour(value, isRgb, { palette }) {
  if (isRgb) return `#${value.toString(16).padStart(6, '0')}`;
  if (value < 16) return palette[value % 8];
  if (value >= 232) return `rgb(${Array(3).fill(8 + (value - 232) * 10)})`;
  return `rgb(${[36, 6, 1].map((place) => Math.floor((value - 16) / place) % 6).map((level) => level && 55 + level * 40)})`;
}
