import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { CrewError } from '../protocol/errors.ts';

/** Far beyond any of our formats, and well within the stack. */
const MAX_DEPTH = 1000;

/** JSON as people edit it, with comments and trailing commas. A fault is reported by line. */
export function parseLooseJson(text: string): unknown {
  requireShallow(text);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw syntaxError(text, errors[0]);
  return value;
}

/** Strict JSON, for files that other programs read too. */
export function parseJson(text: string): unknown {
  requireShallow(text);
  try {
    return JSON.parse(text);
  } catch {
    // JSON.parse gives no position for most faults, and quotes the text in its message.
    const errors: ParseError[] = [];
    parse(text, errors, { disallowComments: true });
    throw errors[0] ? syntaxError(text, errors[0]) : new CrewError('it is not valid JSON');
  }
}

/** Megabytes of brackets would take gigabytes to parse, and running out of memory cannot be caught. */
function requireShallow(text: string): void {
  let isInString = false;
  for (let index = 0, depth = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '\n') isInString = false;
    else if (character === '"') isInString = !isInString;
    else if (isInString) index += character === '\\' ? 1 : 0;
    else if (character === ']' || character === '}') depth = Math.max(0, depth - 1);
    else if ((character === '[' || character === '{') && ++depth > MAX_DEPTH)
      throw new CrewError(`it is nested over ${MAX_DEPTH} levels deep`);
  }
}

function syntaxError(text: string, { error, offset }: ParseError): CrewError {
  if (text.includes('\0')) return new CrewError('it is not UTF-8 text; save it as UTF-8');
  const line = text.slice(0, offset).split('\n').length;
  const column = offset - text.lastIndexOf('\n', offset - 1);
  const problem = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  return new CrewError(`it is not valid JSON (${problem} at line ${line}, column ${column})`);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
