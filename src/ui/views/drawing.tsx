import { Box, Text } from 'ink';
import type { Drawing, DrawJob } from '../surface.ts';
import { HasColour, Line, Rule, Spans, useColour } from './text.tsx';

type Of<View extends Drawing['view']> = Extract<Drawing, { view: View }> & { height: number };

export function Root({ drawing, cols, rows, hasColour }: DrawJob) {
  return (
    <HasColour value={hasColour}>
      <Box width={cols} flexDirection="column">
        {drawing.view === 'bar' && <Line {...drawing} />}
        {drawing.view === 'rule' && <Rule {...drawing} />}
        {drawing.view === 'divider' && <Text dimColor>{`┬${'\n│'.repeat(rows - 1)}`}</Text>}
        {drawing.view === 'sidebar' && <Sidebar {...drawing} height={rows} />}
        {drawing.view === 'panel' && <Panel {...drawing} height={rows} />}
        {drawing.view === 'notice' && <Notice {...drawing} height={rows} width={cols} />}
      </Box>
    </HasColour>
  );
}

function Sidebar({ rows, height }: Of<'sidebar'>) {
  const edge = Array.from({ length: height }, (_, y) => (y === 0 ? '┬' : rows[y] && 'title' in rows[y] ? '┤' : '│'));
  return (
    <Box>
      <Box flexDirection="column" flexGrow={1} flexBasis={0}>
        {rows.map((row, y) => ('title' in row ? <Rule key={y} {...row} /> : <Line key={y} {...row} />))}
      </Box>
      <Box width={1} flexShrink={0}>
        <Text dimColor>{edge.join('\n')}</Text>
      </Box>
    </Box>
  );
}

function Panel({ title, aside, rows, notes = [], tone }: Of<'panel'>) {
  const colour = useColour()(tone);
  return (
    <>
      <Rule title={title} aside={aside} ends={['╭', '╮']} tone={tone} />
      <Box flexDirection="column" borderStyle="round" borderTop={false} borderColor={colour} borderDimColor={!tone}>
        {rows.map((row, y) => (
          <Line key={y} {...row} />
        ))}
        {notes.map((spans, index) => (
          <Box key={index} paddingX={1}>
            <Spans spans={spans} wraps />
          </Box>
        ))}
      </Box>
    </>
  );
}

function Notice({ lines, height, width }: Of<'notice'> & { width: number }) {
  return (
    <Box minHeight={height} alignItems="center" justifyContent="center">
      <Box flexDirection="column" width={Math.min(56, width > 30 ? width - 4 : width)}>
        {lines.map((spans, index) => (
          <Spans key={index} spans={spans} wraps />
        ))}
      </Box>
    </Box>
  );
}
