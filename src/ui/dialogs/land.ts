// The form for `crew land`. It shows the focused member's changes and the commands that would run, and asks for a title.
import { plainText } from '../../protocol/text.ts';
import type { LandingPlan } from '../../tasks/commands/land.ts';
import { runCommand, runForText } from '../commands.ts';
import { focusedMember } from '../store.ts';
import type { View } from '../view.ts';
import { openForm } from './form.ts';

export async function openLand(view: View): Promise<void> {
  const name = focusedMember(view.state)?.name;
  if (!name)
    throw new Error('There is no member whose work could be merged. Summon one with crew summon NAME --worktree.');
  const { value } = await runCommand(view, 'land', { member: name, dryRun: true });
  const { title, summary, seen } = value as LandingPlan;
  openForm(view, {
    title: `Land the work of ${name}`,
    verb: 'gate and review',
    fields: [{ name: 'text', label: 'Title', placeholder: () => title }],
    note: () => plainText(summary).trim(),
    // The gate can take minutes, and the keys must not wait for it.
    async submit({ text = '' }) {
      const args = { member: name, yes: true, seen, title: text };
      view.attempt(() => runForText(view, 'land', args, `Gating the work of ${name}`));
      return undefined;
    },
  });
}
