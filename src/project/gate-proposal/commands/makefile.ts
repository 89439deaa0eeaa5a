// Reads enough of a Makefile to tell which commands a target runs. It never runs make.
import { type RepoFiles, resolveDir } from '../repo-files.ts';
import type { RepoScript } from './expand.ts';
import { ASSIGNMENT } from './shell.ts';

const MAX_NESTING = 8;
const MAX_VALUE = 10_000;
const REFERENCE = /\$(?:\$|[@*]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|\{(?:[^{}]|\{[^{}]*\})*\})/g;

interface Rule {
  needs: string;
  recipe: string[];
}

export function makefileIn(repo: RepoFiles, dir: string): string | undefined {
  return ['GNUmakefile', 'makefile', 'Makefile'].find((name) => repo.has(dir, name));
}

/** What `make ARGS` runs, prerequisites first. Undefined when a target is not there. */
export function makeScripts(repo: RepoFiles, start: string, args: string[]): RepoScript[] | undefined {
  const after = (option: string) => (args.includes(option) ? args[args.indexOf(option) + 1] : undefined);
  const dir = resolveDir(start, after('-C') ?? '.');
  const { variables, rules } = parse(repo, dir, after('-f') ?? makefileIn(repo, dir) ?? '');
  for (const [, name, value] of args.map((arg) => ASSIGNMENT.exec(arg) ?? [])) if (name) variables.set(name, value!);
  const named = args.filter((arg, at) => !/^-|=|^\d+$/.test(arg) && !/^-[Cf]$/.test(args[at - 1] ?? ''));
  const usual = variables.get('.DEFAULT_GOAL') ?? [...rules.keys()].find((name) => /^[^.%]+$/.test(name)) ?? '';
  const goals = named.length > 0 ? named : [usual];
  if (!goals.every((goal) => ruleFor(rules, goal))) return undefined;

  const seen = new Set<string>();
  const scriptsOf = (target: string, isGoal: boolean): RepoScript[] => {
    const found = !seen.has(target) && ruleFor(rules, target);
    seen.add(target);
    if (!found) return [];
    const own = new Map([...variables, ['@', target], ['*', found.stem]]);
    const needs = wordsIn(expand(found.needs, own)).flatMap((need) => scriptsOf(need, false));
    const lines = found.recipe.map((line) => expand(line, own).replace(/^[@+\s]*-(.*)/, '$1 || true'));
    // make runs each line in a separate shell.
    const text = lines.map((line) => `(${line.replace(/^[@+\s]+/, '')}\n)`).join('\n');
    // By the GNU conventions, `make check` runs the tests.
    const name = target === 'check' && !rules.has('test') ? 'test' : /^(all)?$/.test(target) ? 'build' : target;
    // A prerequisite such as test.o is a file to build, whatever it is called.
    const isFile = !isGoal && (/[./]/.test(target) || found.recipe.some((line) => line.includes('$@')));
    return [...needs, { dir, name: isFile ? 'build' : name, text }];
  };
  return goals.flatMap((goal) => scriptsOf(goal, true));
}

function ruleFor(rules: Map<string, Rule>, target: string): (Rule & { stem: string }) | undefined {
  if (rules.has(target)) return { ...rules.get(target)!, stem: '' };
  const [best] = [...rules]
    .flatMap(([pattern, rule]) => {
      const [head, tail] = pattern.split('%');
      const fits = tail !== undefined && head && target.startsWith(head) && target.endsWith(tail);
      return fits ? [{ ...rule, stem: target.slice(head.length, target.length - tail.length) }] : [];
    })
    .sort((a, b) => a.stem.length - b.stem.length);
  return best;
}

function parse(repo: RepoFiles, dir: string, name: string) {
  const variables = new Map(Object.entries({ MAKE: 'make', CC: 'cc', CXX: 'c++', RM: 'rm -f', CURDIR: '.' }));
  const rules = new Map<string, Rule>();
  const text = repo
    .read(dir, name)
    .replace(/^-?include +(\S+) *$/gm, (_, included) => repo.read(dir, included))
    .replace(/\\\n\s*/g, ' ')
    .replace(/^define +(\S+).*\n([\s\S]*?)^endef/gm, (_, name, body) => `${name} = ${body.replaceAll('\n', '; ')}`);
  let current: Rule[] = [];
  let conditions = 0;
  for (const whole of text.split('\n')) {
    if (whole.startsWith('\t')) {
      for (const rule of current) rule.recipe.push(whole.slice(1));
      continue;
    }
    const line = whole.replace(/#.*/, '').trim();
    conditions += Number(/^ifn?(eq|def)\b/.test(line)) - Number(line === 'endif');
    const [, variable, operator, value] = /^(?:export |override )?([\w.-]+)\s*(:*|[?+])=\s*(.*)/.exec(line) ?? [];
    const [, targets, needs, recipe] = /^([^:=]+)::?([^=;]*)(?:;(.*))?$/.exec(line) ?? [];
    if (variable) {
      const before = variables.get(variable);
      // Conditions are not evaluated, so an assignment inside a condition never replaces an earlier value.
      if (before !== undefined && (operator === '?' || conditions > 0)) continue;
      variables.set(variable, operator === '+' ? `${before ?? ''} ${value}` : value!);
    } else if (targets) {
      current = wordsIn(expand(targets, variables)).map((target) => {
        const rule = rules.get(target) ?? { needs: '', recipe: [] };
        rule.needs += ` ${needs}`;
        if (recipe) rule.recipe.push(recipe);
        rules.set(target, rule);
        return rule;
      });
    }
  }
  return { variables, rules };
}

/** Fills in make variables. The result of a make function is not known, so it becomes `$UNKNOWN`. */
function expand(text: string, variables: Map<string, string>, depth = 0): string {
  if (depth > MAX_NESTING || text.length > MAX_VALUE) return '$UNKNOWN';
  return text.replace(REFERENCE, (reference) => {
    if (reference === '$$') return '$';
    const name = expand(reference.length > 2 ? reference.slice(2, -1) : reference[1]!, variables, depth + 1);
    if (name.startsWith('shell ')) return `$(${name.slice('shell '.length)})`;
    if (/^(info|warning) /.test(name)) return '';
    const value = /[\s:$]/.test(name) ? '$UNKNOWN' : expand(variables.get(name) ?? '', variables, depth + 1);
    return value.length > MAX_VALUE ? '$UNKNOWN' : value;
  });
}

function wordsIn(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}
