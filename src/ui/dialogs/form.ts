// A dialog of text fields and choices.
import { messageOf } from '../../protocol/errors.ts';
import { oneLine } from '../../protocol/text.ts';
import { wrapText } from '../../protocol/width.ts';
import type { Size, Typing } from '../../pty/types.ts';
import { edit, type Field, fieldOf, fieldSpans, textOf } from '../field.ts';
import { keyNameOf } from '../keymap.ts';
import { Pager } from '../pager.ts';
import { bold, dim, type Hint, hintRows, plain, type Span, toned, widthOf, windowStart } from '../surface.ts';
import type { View } from '../view.ts';
import { type Dialog, isCancel, type PanelContent } from './dialog.ts';
import { closeAndGuard } from './notice.ts';

const LABEL_WIDTH = 14;
const STEPS = new Map(Object.entries({ up: -1, 'shift+tab': -1, down: 1, tab: 1 }));

type Values = Record<string, string>;

export interface FormField {
  name: string;
  label: string;
  value?: string;
  choices?: { value: string; label: string }[];
  placeholder?(values: Values): string;
  isShown?(values: Values): boolean;
}

interface FormSpec {
  title: string;
  fields: FormField[];
  /** The field that has the cursor at first. */
  start?: number;
  note?(values: Values): string | undefined;
  verb: string;
  /** While this fails, the form stays open and shows why. */
  submit(values: Values): Promise<string | undefined>;
  /** Called after Esc has closed the form. */
  onCancel?(): void;
}

export function openForm(view: View, spec: FormSpec): void {
  view.open(new FormDialog(view, spec));
}

class FormDialog implements Dialog {
  readonly cols = 76;
  readonly #texts: Map<FormField, Field>;
  readonly #pager = new Pager();
  #current: FormField;
  #error: string | undefined;

  constructor(
    private readonly view: View,
    private readonly spec: FormSpec,
  ) {
    this.#current = spec.fields[spec.start ?? 0]!;
    this.#texts = new Map(spec.fields.map((field) => [field, fieldOf(field.value ?? field.choices?.[0]?.value)]));
  }

  content({ cols, rows: height }: Size): PanelContent {
    const { title, note, verb } = this.spec;
    const values = this.#values;
    const width = cols - LABEL_WIDTH;
    const rows = this.#shown.map((field) => {
      const { name, label, choices, placeholder } = field;
      const isCurrent = field === this.#current;
      const value = choices
        ? choiceSpans(choices, values[name]!, width)
        : fieldSpans(this.#texts.get(field)!, width, isCurrent, placeholder?.(values));
      const text = label.padEnd(LABEL_WIDTH - 2);
      return { left: [isCurrent ? bold(`› ${text}`, 'accent') : plain(`  ${text}`), ...value] };
    });
    const remark = this.#error ? toned(`✗ ${this.#error}`, 'bad') : dim(note?.(values) ?? '');
    const choose: Hint = [this.#current.choices ? '←→' : '', 'choose'];
    const next: Hint = [rows.length > 1 ? 'Tab' : '', 'next field'];
    const keys = hintRows([['Enter', verb], choose, next, ['Esc', 'cancel']], cols);
    const all = remark.text ? wrapText(remark.text, cols) : [];
    const { shown, place } = this.#pager.show(all, height - rows.length - keys.length - 2);
    return {
      title: [bold(title)],
      aside: shown.length < all.length ? [dim(`PgDn ${place}`)] : undefined,
      rows,
      notes: [...(remark.text ? [[]] : []), ...shown.map((text) => [{ ...remark, text }]), [], ...keys],
    };
  }

  type(typing: Typing): void {
    const name = keyNameOf(typing);
    const shown = this.#shown;
    const at = shown.indexOf(this.#current);
    const { choices } = this.#current;
    const step = STEPS.get(name);
    const isPaging = name === 'pageup' || name === 'pagedown';
    if (!isPaging) this.#error = undefined;
    if (isPaging) this.#pager.scroll(name);
    else if (isCancel(name)) this.#cancel();
    else if (name === 'enter') this.view.host.holdInput(this.#submit());
    else if (step) this.#current = shown.at((at + step) % shown.length)!;
    else if (choices && ['left', 'right', 'space'].includes(name)) this.#choose(name === 'left' ? -1 : 1);
    else if (!choices || typing.type !== 'key') {
      // Text typed at a choice is meant for the next field that takes text.
      this.#current = shown.slice(at).find((field) => !field.choices) ?? this.#current;
      if (!this.#current.choices) this.#texts.set(this.#current, edit(this.#texts.get(this.#current)!, typing));
    }
  }

  click(row: number): void {
    const field = this.#shown[row];
    if (field === this.#current) this.#choose(1);
    else if (field) this.#current = field;
  }

  get #shown(): FormField[] {
    const all = this.#valuesOf(this.spec.fields);
    return this.spec.fields.filter(({ isShown }) => isShown?.(all) ?? true);
  }

  get #values(): Values {
    return this.#valuesOf(this.#shown);
  }

  #valuesOf(fields: FormField[]): Values {
    return Object.fromEntries(fields.map((field) => [field.name, textOf(this.#texts.get(field)!)]));
  }

  #choose(step: number): void {
    const { name, choices } = this.#current;
    if (!choices) return;
    const index = choices.findIndex(({ value }) => value === this.#values[name]);
    this.#texts.set(this.#current, fieldOf(choices.at((index + step) % choices.length)!.value));
  }

  #cancel(): void {
    this.view.close();
    this.spec.onCancel?.();
  }

  async #submit(): Promise<void> {
    try {
      const report = await this.view.during(this.spec.title, () => this.spec.submit(this.#values));
      if (this.view.state.dialog === this) closeAndGuard(this.view);
      if (report) this.view.say(report);
    } catch (error) {
      this.#error = oneLine(messageOf(error));
      this.view.set();
    }
  }
}

/** As many choices as fit, side by side around the chosen one. */
function choiceSpans(choices: NonNullable<FormField['choices']>, chosen: string, width: number): Span[] {
  const all = choices.map(({ value, label }) => (value === chosen ? bold(`● ${label}`) : dim(`○ ${label}`)));
  const at = choices.findIndex(({ value }) => value === chosen);
  for (let size = all.length; ; size--) {
    const start = windowStart(at, all.length, size);
    const parts = [
      ...(start > 0 ? [dim('‹')] : []),
      ...all.slice(start, start + size),
      ...(start + size < all.length ? [dim('›')] : []),
    ];
    const spans = parts.flatMap((span, index) => (index > 0 ? [plain('  '), span] : span));
    if (size <= 1 || widthOf(spans) <= width) return spans;
  }
}
