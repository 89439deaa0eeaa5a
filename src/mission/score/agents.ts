// Gathers what each persona's Handoff Records cite and hand on, and flags their faults.
import { oneLine } from '../../protocol/text.ts';
import { bareAnchor } from './anchors.ts';
import type { Folder } from './folder.ts';
import { type Fault, formatReference, parseRecord, type Reference } from './record.ts';
import { recipientsIn, writerOf } from './writers.ts';

export interface Flag {
  flag: Fault['flag'] | 'MISSING_FILE' | 'FABRICATION';
  agent: string;
  file: string;
  line: number;
  /** The `path#anchor` at fault, if the fault is in a reference. */
  anchor?: string;
  detail: string;
}

/** What one persona's records say. References are keyed by the file and anchor that they lead to. */
export interface Agent {
  name: string;
  hasRecord: boolean;
  isCompliant: boolean;
  /** False when the persona lists its inputs as `- none`. */
  listsInputs: boolean;
  inputs: Set<string>;
  outputs: Map<string, { anchor: string; recipients: Set<string>; isInvented: boolean }>;
}

export function readAgents(folder: Folder): { agents: Map<string, Agent>; flags: Flag[] } {
  const agents = new Map<string, Agent>();
  const flags: Flag[] = [];
  const invented = new Set<string>();
  for (const { name: file, text } of folder.documents()) {
    const name = oneLine(writerOf(file, text));
    const agent = agents.get(name) ?? newAgent(name);
    agents.set(name, agent);
    const raise = (flag: Omit<Flag, 'agent' | 'file'>) => flags.push({ agent: name, file: oneLine(file), ...flag });
    const { inputs, outputs, faults } = parseRecord(text);
    faults.forEach(raise);
    agent.hasRecord ||= faults[0]?.flag !== 'MISSING_HANDOFF_RECORD';
    agent.listsInputs ||= inputs.length > 0;

    const keyOf = (reference: Reference) => {
      const target = folder.target(reference.path);
      const place = { line: reference.line, anchor: oneLine(formatReference(reference)) };
      if ('missing' in target) return void raise({ flag: 'MISSING_FILE', ...place, detail: target.missing });
      const anchor = target.anchors ? bareAnchor(reference.anchor) : reference.anchor;
      const key = `${target.file}#${anchor}`;
      if (target.anchors && !target.anchors.has(anchor)) {
        const isWrongCase = target.anchors.has(anchor.toLowerCase());
        const detail = isWrongCase ? 'Anchors are in lower case.' : 'The file has no such heading.';
        raise({ flag: 'FABRICATION', ...place, detail });
        invented.add(key);
      }
      return key;
    };
    // An incomplete record gives no edges, but its invented references are still flagged.
    const isComplete = faults.every(({ flag }) => flag !== 'INCOMPLETE_HANDOFF_RECORD');
    for (const key of inputs.map(keyOf)) if (key && isComplete) agent.inputs.add(key);
    for (const reference of outputs) {
      const key = keyOf(reference);
      if (!key || !isComplete) continue;
      const output = agent.outputs.get(key) ?? {
        anchor: oneLine(formatReference(reference)),
        recipients: new Set(),
        isInvented: invented.has(key),
      };
      for (const recipient of recipientsIn(reference.note)) output.recipients.add(recipient);
      agent.outputs.set(key, output);
    }
  }
  // One record is enough for a persona with several documents.
  const remaining = flags.filter(
    ({ flag, agent }) => flag !== 'MISSING_HANDOFF_RECORD' || !agents.get(agent)!.hasRecord,
  );
  for (const { agent, anchor } of remaining) if (anchor === undefined) agents.get(agent)!.isCompliant = false;
  return { agents, flags: remaining };
}

function newAgent(name: string): Agent {
  return { name, hasRecord: false, isCompliant: true, listsInputs: false, inputs: new Set(), outputs: new Map() };
}
