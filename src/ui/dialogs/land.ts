import { plainText } from '../../protocol/text.ts';
import { crew, crewSlowly } from '../commands.ts';
import { focusedMember } from '../store.ts';
import type { View } from '../view.ts';
import { FormDialog } from './form.ts';

/** Shows what the focused member has changed and which commands would run, and asks for a title. */
export async function openLand(view: View): Promise<void> {
  const name = focusedMember(view.state)?.name;
  if (!name) throw new Error('There is no member whose work could land. Summon one with crew summon NAME --worktree.');
  const { title, summary, seen } = JSON.parse(await crew(view, 'land', name, '--dry-run', '--json')) as {
    title: string;
    summary: string;
    seen: string;
  };
  const form = new FormDialog(view, {
    title: `Land the work of ${name}`,
    verb: 'gate and review',
    fields: [{ name: 'text', label: 'Title', placeholder: () => title }],
    note: () => plainText(summary).trim(),
    // The gate can take minutes, and the keys must not wait for it.
    async submit({ text = '' }) {
      view.attempt(() =>
        crewSlowly(view, `Gating the work of ${name}`, 'land', name, '--yes', '--seen', seen, `--title=${text}`),
      );
      return undefined;
    },
  });
  view.open(form);
}
