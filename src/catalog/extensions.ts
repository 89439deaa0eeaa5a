import { memoryExtension } from '../integrations/memory/extension.ts';
import { planBrief } from '../mission/maps/slice.ts';
import type { TaskExtension } from '../tasks/extensions.ts';

/** What plans and the memory graph add to the task loop. */
export const TASK_EXTENSIONS: TaskExtension[] = [{ brief: planBrief }, memoryExtension];
