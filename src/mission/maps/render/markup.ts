// Builds HTML from text that may hold anything.
/** Text that is known to be HTML. */
export class Markup {
  constructor(readonly text: string) {}
}

type Value = Markup | string | number | false | undefined | Value[];

/** A template tag that escapes every value, unless the value is Markup already. */
export function html(strings: TemplateStringsArray, ...values: Value[]): Markup {
  return new Markup(strings.reduce((done, next, index) => done + textOf(values[index - 1]) + next));
}

function textOf(value: Value): string {
  if (value instanceof Markup) return value.text;
  if (Array.isArray(value)) return value.map(textOf).join('');
  if (typeof value === 'number') return String(Math.round(value));
  return (value || '').replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
