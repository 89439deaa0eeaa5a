// Sends the changes of tasks to Taiga, card by card.
import { CrewError, EXIT, exitCodeOf, messageOf } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/wire.ts';
import { withFields } from '../../tasks/task-file.ts';
import { editTaskFile } from '../../tasks/transitions.ts';
import { accountFile, findAccount } from './account.ts';
import { Api } from './api.ts';
import { Board } from './board.ts';
import { createCard, findCard, linkToEpic, setAttributes, type Target, updateCard } from './cards.ts';
import type { Change, Payload } from './changes.ts';
import { TAIGA_FILE, type TaigaConfig } from './config.ts';

/** If Taiga refuses a card, the other cards are still pushed. After any other fault, the next push continues. */
export async function push(changes: Change[], config: TaigaConfig, env: Environment) {
  if (!config.project) throw new CrewError(`Name the Taiga project in ${TAIGA_FILE}: {"project": "its-slug"}`);
  const account = findAccount(env);
  if (!account) throw new CrewError(`Set TAIGA_URL and TAIGA_TOKEN, or put url and token in ${accountFile(env)}.`);
  const board = await Board.open(await Api.signIn(account), config);
  const pushed: Payload[] = [];
  const errors: unknown[] = [];
  const missingFields = new Set<string>();
  const skipOrThrow = ({ task }: Change, error: unknown) => {
    if (exitCodeOf(error) !== EXIT.failed) throw error;
    errors.push(new CrewError(`Task ${task.id}: ${messageOf(error)}`, 'failed'));
  };

  try {
    // Every name is looked up before anything is written.
    const targets = new Map<Change, Target>();
    for (const change of changes) {
      const target = await findCard(board, change).catch((error) => skipOrThrow(change, error));
      if (!target) continue;
      await board.statusNamed(target.level, change.payload.taiga_status);
      if (!target.card) await board.sprint();
      targets.set(change, target);
    }
    for (const [change, target] of targets) {
      await pushOne(board, change, target, missingFields).then(
        (payload) => pushed.push(payload),
        (error) => skipOrThrow(change, error),
      );
    }
  } catch (error) {
    errors.push(error);
  }
  const note = `Left out, since the Taiga project has no such custom fields: ${[...missingFields].join(', ')}.`;
  return { pushed, errors, notes: missingFields.size > 0 ? [note] : [] };
}

/** Each step is safe to repeat. `taigaSynced` is written last, so an interrupted push is done again. */
async function pushOne(board: Board, change: Change, target: Target, missingFields: Set<string>): Promise<Payload> {
  const { task, place, payload, isFirst } = change;
  const { level, card = await createCard(board, change) } = target;
  const ref = String(card.ref);
  const note = (fields: Record<string, string | undefined>) => editTaskFile(task, (text) => withFields(text, fields));
  if (!payload.ref) note({ taiga: ref, taigaSynced: undefined });
  if (isFirst && level === 'story' && place.level === 'story' && place.parent)
    await linkToEpic(board, card, place.parent);
  for (const name of await setAttributes(board, level, card, change)) missingFields.add(name);
  await updateCard(board, level, card, change);
  note({ taigaSynced: payload.crew_status });
  return { ...payload, ref, level };
}
