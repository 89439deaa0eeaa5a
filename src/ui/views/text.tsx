import { Box, Text } from 'ink';
import { createContext, useContext } from 'react';
import { plainText } from '../../protocol/text.ts';
import { COLOURS, type Heading, type Row, type Span, type Tone } from '../surface.ts';

/** Ink ignores NO_COLOR. */
export const HasColour = createContext(true);

export function useColour(): (tone: Tone | undefined) => string | undefined {
  const hasColour = useContext(HasColour);
  return (tone) => (hasColour && tone ? COLOURS[tone] : undefined);
}

export function Spans({ spans, wraps }: { spans: Span[]; wraps?: boolean }) {
  const colourOf = useColour();
  return (
    <Text wrap={wraps ? 'wrap' : 'truncate-end'}>
      {spans.length === 0 && ' '}
      {spans.map(({ text, tone, bold, dim, inverse, underline }, index) => (
        <Text key={index} color={colourOf(tone)} bold={bold} dimColor={dim} inverse={inverse} underline={underline}>
          {plainText(text)}
        </Text>
      ))}
    </Text>
  );
}

/** One line, with a mark in its first column when it is selected. */
export function Line({ left, right, isSelected }: Row) {
  return (
    <Box height={1} flexShrink={0} paddingRight={1}>
      <Box width={1} flexShrink={0}>
        {isSelected && <Spans spans={[{ text: '▌', tone: 'accent' }]} />}
      </Box>
      <Box flexGrow={1} flexBasis={0}>
        <Spans spans={left} />
      </Box>
      {right && right.length > 0 && (
        <Box flexShrink={0} marginLeft={1}>
          <Spans spans={right} />
        </Box>
      )}
    </Box>
  );
}

/** A horizontal line with a title in it, and given characters at its ends. */
export function Rule({ title, aside, ends = ['', ''], tone }: Heading & { ends?: [string, string]; tone?: Tone }) {
  const colour = useColour()(tone);
  const line = (text: string): Span => ({ text, tone, dim: !tone });
  const gap = { text: ' ' };
  return (
    <Box height={1} flexShrink={0}>
      <Box flexShrink={0}>
        <Spans spans={[line(`${ends[0]}─`), title.length > 0 ? gap : line('─')]} />
      </Box>
      {title.length > 0 && (
        <Box marginRight={1}>
          <Spans spans={title} />
        </Box>
      )}
      <Box
        flexGrow={1}
        flexBasis={0}
        borderStyle="single"
        borderColor={colour}
        borderDimColor={!tone}
        borderBottom={false}
        borderLeft={false}
        borderRight={false}
      />
      <Box flexShrink={0}>
        <Spans spans={[...(aside ? [gap, ...aside, gap] : []), line(`─${ends[1]}`)]} />
      </Box>
    </Box>
  );
}
