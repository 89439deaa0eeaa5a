import { basename } from 'node:path';

/** The arguments in the person's own command for a client. An adapter takes out those that it merges with crew's. */
export class OwnArgs {
  /** The program, and the words of a wrapper such as `env` or `npx` up to the client's name. */
  readonly program: string[];
  #words: string[];

  constructor(client: string, command: string[]) {
    const namesClient = (word: string) => !/^-|=/.test(word) && basename(word).includes(client);
    const first = command.findIndex(namesClient);
    // In `wrapper --settings claude.json`, the word with the client's name is a flag's value.
    const isValue = command[first - 1]?.startsWith('-') && /\.(json|md|toml|txt)$/.test(command[first]!);
    const end = first < 0 || isValue ? 1 : first + 1;
    this.program = command.slice(0, end);
    this.#words = command.slice(end);
  }

  /** The arguments that have not been taken. */
  get rest(): string[] {
    return [...this.#words];
  }

  has(...names: string[]): boolean {
    return this.#words.some((word) => names.includes(word.split('=')[0]!));
  }

  /** Takes out options that have no value. */
  drop(...names: string[]): void {
    this.#take(names, 0);
  }

  /** Takes out each use of an option that has one value, and returns the values. */
  take(...names: string[]): string[] {
    return this.#take(names, 1);
  }

  /** Like `take`, for an option whose values run up to the next option. */
  takeList(...names: string[]): string[] {
    return this.#take(names, Number.POSITIVE_INFINITY);
  }

  add(...words: string[]): void {
    this.#words.push(...words);
  }

  takeRest(): string[] {
    return this.#words.splice(0);
  }

  #take(names: string[], count: number): string[] {
    const values: string[] = [];
    const kept: string[] = [];
    let wanted = 0;
    for (const word of this.#words) {
      // A single value may begin with a dash, as a prompt in Markdown does.
      if (wanted === 1 || (wanted > 0 && !word.startsWith('-'))) {
        values.push(word);
        wanted--;
        continue;
      }
      const [name = '', ...value] = word.split('=');
      wanted = names.includes(word) ? count : 0;
      if (!names.includes(name)) kept.push(word);
      else if (value.length > 0) values.push(value.join('='));
    }
    this.#words = kept;
    return values;
  }
}
