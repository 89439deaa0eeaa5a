// Reads and checks a part or a brainstorm's node, by the rules of its layer.
import { isObject } from '../../base/json.ts';
import { type Layer, STATUSES } from '../../protocol/plans.ts';
import { plainText } from '../../protocol/text.ts';
import type { Fields } from './fields.ts';
import { type MapSymbol, type Part, WRITING_USES } from './map.ts';

const KINDS = ['ui', 'service', 'job', 'store', 'external', 'data'];
/** Older maps say these for modify. */
const OLD_USES = ['extend', 'override'];
const USES = ['call', 'read', 'subclass', ...WRITING_USES];
/** After a path in `where`, as in `src/a.js:12-20`. */
const LINES = /(:\d+){1,2}(-\d+)?$/;
const LABEL_WORDS = { brainstorm: 5, architecture: 4, feature: Number.POSITIVE_INFINITY };

export function readPart(fields: Fields, layer: Layer, place: Pick<Part, 'id' | 'group' | 'parent' | 'depth'>): Part {
  const isIdea = layer === 'brainstorm';
  const label = fields.line('label', 'it has no label');
  if (label.split(' ').length > LABEL_WORDS[layer])
    fields.fault(`its label is over ${LABEL_WORDS[layer]} words`, 'warning');
  const status = fields.choice('status', STATUSES[layer]);
  const traces = fields
    .objects('traces')
    .map((trace) => ({ id: trace.line('id', 'it has no id'), label: trace.line('label') }));
  const needsEvidence = isIdea || (layer === 'architecture' && traces.length === 0);
  const evidence = fields.objects('evidence', needsEvidence && `it has no evidence${isIdea ? '' : ' and no traces'}`);
  const needsPlace = layer === 'feature' && ['exists', 'extend'].includes(status);
  return {
    ...place,
    label: label || place.id,
    status,
    kind: isIdea ? '' : fields.choice('kind', KINDS),
    purpose: isIdea ? fields.text('claim') : fields.text('purpose', 'it has no purpose'),
    why: readReason(fields, layer, status),
    detail: fields.text('detail'),
    where: fields
      .texts('where', needsPlace && `its status is ${status}, but where names no file`)
      .flatMap((path) => fields.path(path.replace(LINES, '')) || []),
    surface: fields.objects('surface').map(readSymbol),
    responsibilities: fields.texts('responsibilities'),
    interfaces: fields.list('interfaces').map(describe),
    not: fields.texts('not'),
    open: readQuestions(fields),
    traces,
    evidence: evidence.map((each) => ({
      quote: each.text('quote', 'it has no quote'),
      speaker: each.line('speaker'),
      turn: Number.isInteger(each.raw('turn')) ? (each.raw('turn') as number) : undefined,
    })),
  };
}

function readReason(fields: Fields, layer: Layer, status: string): string {
  const key = { brainstorm: 'rationale', architecture: 'why_split', feature: 'why_here' }[layer];
  if (['rejected', 'corrected'].includes(status))
    return fields.text(key, `it is ${status}, but has no reason in ${key}`);
  return fields.text(key, layer !== 'brainstorm' && `it has no ${key}`);
}

/** A malformed question still counts as one, so that a slip in the file does not let its part be built. */
function readQuestions(fields: Fields): string[] {
  return [fields.raw('open') ?? []].flat().flatMap((entry, index) => {
    const { q, type } = isObject(entry) ? entry : { q: entry, type: undefined };
    if (typeof q !== 'string') fields.fault(`open[${index}] must be text, or an object with the question in q`);
    if (type && type !== 'research' && type !== 'task') fields.fault(`open[${index}]: type is research or task`);
    return describe(typeof q === 'string' ? q : entry) || [];
  });
}

function readSymbol(fields: Fields): MapSymbol {
  const name = fields.line('name', 'it has no name');
  const use = OLD_USES.includes(fields.raw('use') as string) ? 'modify' : fields.choice('use', USES);
  const line = fields.raw('line');
  const isLine = /^[1-9]\d{0,8}$/.test(typeof line === 'object' ? '' : String(line));
  if (line !== undefined && !isLine) fields.fault(`the line of ${name} must be a whole number from 1`);
  return {
    name,
    use,
    file: fields.path(fields.text('file', use !== 'add' && `${name} has no file`)),
    line: isLine ? Number(line) : undefined,
    signature: fields.line('signature'),
    change: fields.text('change', WRITING_USES.includes(use) && `${name} is written to, but has no change`),
    note: fields.text('note'),
    at: fields.at,
  };
}

/** For entries whose shape the format leaves open. */
function describe(value: unknown): string {
  const parts = isObject(value) ? Object.values(value) : [value];
  return plainText(parts.filter((part) => typeof part !== 'object').join(': ')).trim();
}
