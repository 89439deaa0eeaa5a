import { plainCommandsIn } from '../base/shell-syntax.ts';

const SEPARATORS = ['&&', '||', ';', '|'];
const PLAIN_READERS =
  /^(basename|cat|cd|cmp|comm|cut|diff|dirname|du|echo|grep|head|jq|ls|nl|od|pwd|readlink|realpath|stat|tac|tail|tr|true|wc|which)$/;
/** Programs that only read, unless an argument matches. Long options may be cut short. */
const WRITES_WITH = new Map([
  ['find', /-(delete|exec|ok|fprint|fls)/],
  ['rg', /--(pre|hostname-bin)/],
  ['sort', /^-\w*o|--(o|co)/],
  ['tree', /^-\w*[oR]/],
  ['file', /^-\w*C|--co/],
  ['uniq', /^[^-]/],
]);
const GIT_READERS =
  /^(blame|cat-file|describe|diff|diff-tree|grep|log|ls-files|ls-tree|merge-base|rev-list|rev-parse|shortlog|show|show-ref|status)$/;

/** Whether a command line is known to change nothing. False in case of doubt. */
export function onlyReads(line: string): boolean {
  return plainCommandsOf(line)?.every(isReader) ?? false;
}

/** The words of each command in a line that expands nothing and writes no file by redirection. */
export function plainCommandsOf(line: string): string[][] | undefined {
  const unquoted = line.replace(/\\.|'[^']*'|"((?:[^"\\]|\\.)*)"/gs, (_, inner = '') =>
    inner.replace(/[^$`]|\$$/g, ''),
  );
  // A substitution, a variable or a brace list could stand for any word.
  if (/[`$\n#]|\{.*,/.test(unquoted)) return undefined;
  return plainCommandsIn(line.replace(/ (2>&1|2?> ?\/dev\/null)(?=[ ;|]|$)/g, ''), SEPARATORS);
}

export function isReader([program = '', ...args]: string[]): boolean {
  if (program === 'git') return isGitReader(args);
  if (program === 'sed')
    return args[0] === '-n' && /^\d+(,\d+)?p$/.test(args[1] ?? '') && !args.slice(2).some((arg) => arg.startsWith('-'));
  const writes = WRITES_WITH.get(program);
  return writes ? !args.some((arg) => writes.test(arg)) : PLAIN_READERS.test(program);
}

function isGitReader([first = '', ...args]: string[]): boolean {
  if (first === '--no-pager') return isGitReader(args);
  if (first === '-C') return isGitReader(args.slice(1));
  if (first === 'branch') return args.every((arg) => /^(-[arv]+|--(all|list|show-current))$/.test(arg));
  return GIT_READERS.test(first) && !args.some((arg) => /^(--(ou|op|ext-)|-\w*O)/.test(arg));
}
