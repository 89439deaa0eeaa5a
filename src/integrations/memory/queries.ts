// The SPARQL with which crew reads the memory graph.
import { entryOf } from '../../tasks/terms.ts';

export interface Scope {
  project: string;
  isAllProjects?: boolean;
  limit: number;
}

const MAX_TITLE_WORDS = 12;
/** Words that many titles have, whatever they are about. */
const COMMON_WORD =
  /^(about|after|before|change|from|have|into|make|more|only|remove|should|that|their|then|this|update|when|with)$/;

/** Every escape that JSON writes means the same in a SPARQL string. */
const literal = (text: string): string => JSON.stringify(text);

/** For each reading subcommand of `crew graph`, the function that makes its SPARQL. */
export const QUERIES = {
  prime: ({ project, limit }: Scope) => `SELECT ?property ?value WHERE { GRAPH ?g {
  ?node rdf:type mem:Project ; mem:name ${literal(project)} ; ?key ?value .
  FILTER NOT EXISTS { ?node mem:invalidated ?gone }
  BIND(STRAFTER(STR(?key), "#") AS ?property) FILTER(?property != "type")
} } ORDER BY ?property LIMIT ${limit + 1}`,
  // A person's preferences hold in all of their projects, so they are not filtered.
  prefs: (scope: Scope) => select(scope, '?label', '?node rdf:type mem:Preference ; mem:label ?label .'),
  constraints: (scope: Scope) =>
    select(scope, '?label', `?node rdf:type mem:Constraint ; mem:label ?label . FILTER(${isNotForeign(scope)})`),
  traps: (scope: Scope) => selectNamed(scope, 'Pattern', isOwn(scope)),
  decisions: (scope: Scope) => selectNamed(scope, 'Decision', isOwn(scope)),
  files: (scope: Scope, paths: string[]) =>
    selectNamed(scope, 'Pattern', `${isNotForeign(scope)} && ${isAnchoredAt(paths)}`),
  find(scope: Scope, words: string[]) {
    const mentions = ['?name', '?description', '?rationale'].map((field) => contains(field, words.join(' ')));
    const filter = `${isNotForeign(scope)} && (${mentions.join(' || ')})`;
    // A constraint or a preference has a label in place of a name.
    return select(scope, '?type ?name', `?node rdf:type ?type ; mem:name|mem:label ?name . FILTER(${filter})`);
  },
  raw: (_: Scope, words: string[]) => words.join(' '),
};

/** Selects the notes anchored at a task's files first, and then the notes that share most words with its title. */
export function contextQuery(scope: Scope, title: string, paths: string[]): string {
  const words = [...new Set(title.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu))].filter((word) => !COMMON_WORD.test(word));
  const points = [
    `IF(${isNotForeign(scope)} && ${isAnchoredAt(paths)}, ${MAX_TITLE_WORDS + 1}, 0)`,
    ...words.slice(0, MAX_TITLE_WORDS).map((word) => `IF(${isOwn(scope)} && ${contains('?name', word)}, 1, 0)`),
  ].join(' + ');
  const pattern = `?node rdf:type ?type ; mem:name ?name . FILTER(?type IN (mem:Pattern, mem:Decision) && ${points} > 0)`;
  return select(scope, '?type ?name', pattern, `DESC(${points})`);
}

function selectNamed(scope: Scope, model: string, filter: string): string {
  return select(scope, '?name', `?node rdf:type mem:${model} ; mem:name ?name . FILTER(${filter})`);
}

/** Selects the newest first, without invalidated nodes. One extra row shows whether there are more rows. */
function select({ limit }: Scope, head: string, pattern: string, rank = ''): string {
  const optional = ['description', 'rationale', 'anchorPath', 'sourceContext', 'createdAt', 'updatedAt'];
  return `SELECT ${head} ?description ?rationale ?anchorPath WHERE { GRAPH ?g {
  ${pattern}
  ${optional.map((key) => `OPTIONAL { ?node mem:${key} ?${key} }`).join('\n  ')}
  FILTER NOT EXISTS { ?node mem:invalidated ?gone }
} } ORDER BY ${rank} DESC(COALESCE(?updatedAt, ?createdAt)) LIMIT ${limit + 1}`;
}

const textOf = (field: string) => `COALESCE(STR(${field}), "")`;
const contains = (field: string, text: string) => `CONTAINS(LCASE(${textOf(field)}), LCASE(${literal(text)}))`;

/** One store serves every project. Only a `sourceContext` of `PROJECT__…` tells which project a node is from. */
function isOwn({ project, isAllProjects }: Scope): string {
  return isAllProjects ? 'true' : `STRSTARTS(${textOf('?sourceContext')}, ${literal(`${project}__`)})`;
}

function isNotForeign(scope: Scope): string {
  return `(${isOwn(scope)} || !CONTAINS(${textOf('?sourceContext')}, "__"))`;
}

/** The anchor is one of the paths, a folder above one, or inside one. A glob counts up to its first wildcard. */
function isAnchoredAt(paths: string[]): string {
  const anchor = `CONCAT(${textOf('?anchorPath')}, IF(STRENDS(${textOf('?anchorPath')}, "/"), "", "/"))`;
  const stems = paths
    .map(entryOf)
    .map((path) => (path.includes('*') ? path.split('*')[0]! : path.replace(/\/?$/, '/')));
  const tests = [...new Set(stems)]
    .filter(Boolean)
    .map((stem) => `STRSTARTS(${literal(stem)}, ${anchor}) || STRSTARTS(${anchor}, ${literal(stem)})`);
  return `(${tests.join(' || ') || 'false'})`;
}
