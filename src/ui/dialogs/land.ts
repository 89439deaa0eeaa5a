import { plainText } from '../../protocol/text.ts';
import type { LandingPlan } from '../../tasks/commands/land.ts';
import { decide, runCommand } from '../commands.ts';
import { focusedMember } from '../store.ts';
import type { View } from '../view.ts';
import { FormDialog } from './form.ts';

/** Shows what the focused member has changed and which commands would run, and asks for a title. */
export async function openLand(view: View): Promise<void> {
  const name = focusedMember(view.state)?.name;
  if (!name) throw new Error('There is no member whose work could land. Summon one with crew summon NAME --worktree.');
  const { title, summary, seen } = (await runCommand(view, 'land', { member: name, dryRun: true }))
    .value as LandingPlan;
  const form = new FormDialog(view, {
    title: `Land the work of ${name}`,
    verb: 'gate and review',
    fields: [{ name: 'text', label: 'Title', placeholder: () => title }],
    note: () => plainText(summary).trim(),
    // The gate can take minutes, and the keys must not wait for it.
    async submit({ text = '' }) {
      view.attempt(() =>
        decide(view, 'land', { member: name, yes: true, seen, title: text }, `Gating the work of ${name}`),
      );
      return undefined;
    },
  });
  view.open(form);
}
