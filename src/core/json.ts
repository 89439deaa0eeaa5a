import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { CrewError } from '../protocol/errors.ts';

/** JSON as people edit it, with comments and trailing commas. A fault is reported by line. */
export function parseLooseJson(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw syntaxError(text, errors[0]);
  return value;
}

/** Strict JSON, for files that other programs read too. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // JSON.parse gives no position for most faults, and quotes the text in its message.
    throw firstFault(text) ?? new CrewError('it is not valid JSON');
  }
}

function firstFault(text: string): CrewError | undefined {
  const errors: ParseError[] = [];
  try {
    parse(text, errors, { disallowComments: true });
  } catch {
    // Nested deeper than the stack allows.
  }
  return errors[0] && syntaxError(text, errors[0]);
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
