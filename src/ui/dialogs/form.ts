import { messageOf } from '../../protocol/errors.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Size, Typing } from '../../pty/types.ts';
import { edit, type Field, fieldOf, fieldSpans, textOf } from '../field.ts';
import { nameOf } from '../keymap.ts';
import { bold, dim, hints, plain, type Span, toned, widthOf } from '../surface.ts';
import type { View } from '../view.ts';
import { type Dialog, isCancel, type PanelContent } from './dialog.ts';

const LABEL_WIDTH = 13;
const STEPS = new Map(Object.entries({ up: -1, 'shift+tab': -1, down: 1, tab: 1 }));

type Values = Record<string, string>;

export interface FormField {
  name: string;
  label: string;
  value?: string;
  choices?: { value: string; label: string }[];
  placeholder?(values: Values): string;
}

export interface FormSpec {
  title: string;
  fields: FormField[];
  /** The field that has the cursor at first. */
  start?: number;
  note?(values: Values): string | undefined;
  verb: string;
  /** While this fails, the form stays open and shows why. */
  submit(values: Values): Promise<string | undefined>;
}

export class FormDialog implements Dialog {
  readonly cols = 72;
  readonly #view: View;
  readonly #spec: FormSpec;
  readonly #texts: Field[];
  #at: number;
  #error: string | undefined;

  constructor(view: View, spec: FormSpec) {
    this.#view = view;
    this.#spec = spec;
    this.#at = spec.start ?? 0;
    this.#texts = spec.fields.map(({ value, choices }) => fieldOf(value ?? choices?.[0]?.value));
  }

  content({ cols }: Size): PanelContent {
    const { title, fields, note, verb } = this.#spec;
    const values = this.#values;
    const width = cols - LABEL_WIDTH;
    const rows = fields.map(({ name, label, choices, placeholder }, index) => {
      const isCurrent = index === this.#at;
      const value = choices
        ? choiceSpans(choices, values[name]!, width)
        : fieldSpans(this.#texts[index]!, width, isCurrent, placeholder?.(values));
      const text = label.padEnd(LABEL_WIDTH - 2);
      return { left: [isCurrent ? bold(`› ${text}`, 'accent') : plain(`  ${text}`), ...value] };
    });
    const remark = this.#error ? toned(`✗ ${this.#error}`, 'bad') : dim(note?.(values) ?? '');
    const choose = fields[this.#at]?.choices ? '←→' : '';
    const keys = hints(
      [
        ['Enter', verb],
        [choose, 'choose'],
        ['Tab', 'next field'],
        ['Esc', 'cancel'],
      ],
      cols,
    );
    return { title: [bold(title)], rows, notes: [...(remark.text ? [[], [remark]] : []), [], keys] };
  }

  type(typing: Typing): void {
    const name = nameOf(typing);
    const { fields } = this.#spec;
    const { choices } = fields[this.#at]!;
    const step = STEPS.get(name);
    this.#error = undefined;
    if (isCancel(name)) this.#view.close();
    else if (name === 'enter') this.#view.host.holdInput(this.#submit());
    else if (step) this.#at = (this.#at + step + fields.length) % fields.length;
    else if (choices && ['left', 'right', 'space'].includes(name)) this.#choose(name === 'left' ? -1 : 1);
    else if (!choices || typing.type !== 'key') {
      // Text typed at a choice is meant for the next field that takes text.
      this.#at = Math.max(
        this.#at,
        fields.findIndex((field, index) => index >= this.#at && !field.choices),
      );
      if (!fields[this.#at]!.choices) this.#texts[this.#at] = edit(this.#texts[this.#at]!, typing);
    }
  }

  click(row: number): void {
    if (row === this.#at) this.#choose(1);
    else if (this.#spec.fields[row]) this.#at = row;
  }

  get #values(): Values {
    return Object.fromEntries(this.#spec.fields.map(({ name }, index) => [name, textOf(this.#texts[index]!)]));
  }

  #choose(step: number): void {
    const { choices } = this.#spec.fields[this.#at]!;
    if (!choices) return;
    const index = choices.findIndex(({ value }) => value === textOf(this.#texts[this.#at]!));
    this.#texts[this.#at] = fieldOf(choices.at((index + step) % choices.length)!.value);
  }

  async #submit(): Promise<void> {
    try {
      const report = await this.#spec.submit(this.#values);
      if (this.#view.state.dialog === this) this.#view.close();
      if (report) this.#view.say(report);
    } catch (error) {
      this.#error = oneLine(messageOf(error));
      this.#view.set();
    }
  }
}

/** All the choices side by side, or only the chosen one where they do not fit. */
function choiceSpans(choices: NonNullable<FormField['choices']>, chosen: string, width: number): Span[] {
  const all = choices.map(({ value, label }) => (value === chosen ? bold(`● ${label}  `) : dim(`○ ${label}  `)));
  if (widthOf(all) - 2 <= width) return all.with(-1, { ...all.at(-1)!, text: all.at(-1)!.text.trimEnd() });
  return [dim('‹ '), bold(choices.find(({ value }) => value === chosen)?.label ?? chosen), dim(' ›')];
}
