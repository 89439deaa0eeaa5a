// Gives the task loop what plans and the memory graph add to it.

import { memoryExtension } from '../integrations/memory/extension.ts';
import { planSlice } from '../mission/maps/slice.ts';
import { extensions } from '../tasks/extensions.ts';

extensions.push({ brief: planSlice }, memoryExtension);
