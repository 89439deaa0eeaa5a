// Finds, creates and updates the Taiga card of one task.
import * as z from 'zod/mini';
import { CrewError } from '../../protocol/errors.ts';
import { plainText } from '../../protocol/text.ts';
import { type Board, type Card, isSameName, PATHS } from './board.ts';
import type { Change, Level } from './changes.ts';

const STATE = z.object({
  version: z.int(),
  subject: z.string(),
  status: z.nullable(z.int()),
  is_blocked: z.boolean(),
  blocked_note: z.string(),
});
const VALUES = z.object({ version: z.int(), attributes_values: z.record(z.string(), z.unknown()) });
const HISTORY_ENTRY = z.object({ comment: z.nullish(z.string()) });

/** Where a task's card is, or will be. */
export interface Target {
  level: Level;
  card?: Card;
}

/** Every card is created with this mark, so it is found again if a push ended before saving the card's number. */
function markOf({ task: { config, project }, payload }: Change): string[] {
  return ['crew', `${config.project || project.name}/${payload.task}`];
}

/** Searches both stories and tasks: they share their numbers, and the layout may have changed since the last push. */
export async function findCard(board: Board, change: Change): Promise<Target> {
  const { ref, level: expected } = change.payload;
  const isMarked = (card: Card) => String(card.external_reference) === String(markOf(change));
  for (const level of new Set<Level>([expected, 'story', 'task'])) {
    const card = ref ? await board.cardNumbered(level, ref) : (await board.cards(level)).find(isMarked);
    if (card) return { level, card };
  }
  if (!ref) return { level: expected };
  throw new CrewError(`Taiga has no card #${ref}. For a new one, remove taiga: from the task's file.`, 'failed');
}

export async function createCard(board: Board, change: Change): Promise<Card> {
  const { task, place } = change;
  const milestone = await board.sprint();
  const story = place.level === 'task' ? await parentNamed(board, 'story', place.parent!, { milestone }) : undefined;
  return board.create(place.level, {
    ...(await stateOf(board, place.level, change)),
    description: plainText(task.terms.spec).trim(),
    external_reference: markOf(change),
    // A task is in the sprint of its story.
    ...(story ? { user_story: story.id } : { milestone }),
  });
}

export async function linkToEpic(board: Board, card: Card, subject: string): Promise<void> {
  if (card.epics?.length) return;
  const epic = await parentNamed(board, 'epic', subject);
  await board.api.post(`epics/${epic.id}/related_userstories`, { epic: epic.id, user_story: card.id }, z.unknown());
}

/** Returns the names that the project has no custom field for. Other fields keep their values. */
export async function setAttributes(board: Board, level: Level, card: Card, { payload }: Change): Promise<string[]> {
  const fields = await board.attributes(level);
  const missing: string[] = [];
  const values: [id: number, value: string][] = [];
  for (const [name, value] of Object.entries(payload.attributes)) {
    const field = fields.find((each) => isSameName(each.name, name));
    if (field) values.push([field.id, value]);
    else missing.push(name);
  }
  if (values.length > 0) {
    await board.api.edit(`${PATHS[level].many}/custom-attributes-values/${card.id}`, VALUES, (present) =>
      values.some(([id, value]) => (present.attributes_values[id] ?? '') !== value)
        ? { attributes_values: { ...present.attributes_values, ...Object.fromEntries(values) } }
        : {},
    );
  }
  return missing;
}

/** Sends only what differs, in one request with the comment. */
export async function updateCard(board: Board, level: Level, card: Card, change: Change): Promise<void> {
  const { comment } = change.payload;
  const wanted = Object.entries(await stateOf(board, level, change));
  await board.api.edit(`${PATHS[level].many}/${card.id}`, STATE, async (present) => {
    const differing = wanted.filter(([key, value]) => present[key as keyof typeof present] !== value);
    // If the card is up to date, an interrupted push may have added the comment already.
    const mayBeSent = comment && differing.length === 0;
    const history = mayBeSent ? await board.api.list(`history/${PATHS[level].one}/${card.id}`, {}, HISTORY_ENTRY) : [];
    const isDue = comment && !history.some((entry) => entry.comment === comment);
    return { ...Object.fromEntries(differing), ...(isDue && { comment }) };
  });
}

async function stateOf(board: Board, level: Level, { payload }: Change) {
  const { subject, is_blocked, blocked_note } = payload;
  return { subject, status: await board.statusNamed(level, payload.taiga_status), is_blocked, blocked_note };
}

async function parentNamed(board: Board, kind: 'story' | 'epic', subject: string, fields = {}): Promise<Card> {
  const found = (await board.cards(kind)).find((card) => isSameName(card.subject, subject));
  return found ?? board.create(kind, { subject, ...fields });
}
