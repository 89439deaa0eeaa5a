// Runs before a command when an earlier version's git hooks are still there.

import { warn } from '../base/stdio.ts';
import { findProject } from '../project/project.ts';
import { messageOf } from '../protocol/errors.ts';
import { undoOldHooks } from '../setup/old-hooks.ts';

try {
  for (const change of undoOldHooks(findProject(process.cwd(), process.env), process.env)) warn(`crew: ${change}`);
} catch (error) {
  warn(`crew: Cannot take back the core.hooksPath that an earlier crew init set. ${messageOf(error)}`);
}
