import { Lexer, Parser } from 'yaml';

/** On deep input the YAML library overflows the stack in a way that can abort the process, so call this before parsing. */
export function isNestedOver(yaml: string, depth: number): boolean {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(yaml)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > depth) return true;
  }
  return false;
}
