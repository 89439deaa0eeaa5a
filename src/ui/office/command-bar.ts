// The Office's command bar, where a request is written and started with `crew do`.
import { kindOf, messageOf } from '../../protocol/errors.ts';
import { PERSON } from '../../protocol/members.ts';
import { type CommandRun, OFFICE_LIMITS, pushBounded } from '../../protocol/office.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Typing } from '../../pty/types.ts';
import { runCommand, runForText } from '../commands.ts';
import { confirm } from '../dialogs/confirm.ts';
import { isCancel } from '../dialogs/dialog.ts';
import { type Item, openList } from '../dialogs/list.ts';
import { justify } from '../diff/text.ts';
import { edit, fieldOf, fieldSpans, textOf } from '../field.ts';
import { keyNameOf } from '../keymap.ts';
import { bold, dim, type Hint, plain, type Span, toned, widthOf } from '../surface.ts';
import type { View } from '../view.ts';

const LEVELS = ['strict', 'normal', 'trust'] as const;
const LEVEL_TONES = { strict: 'accent', normal: 'good', trust: 'bad' } as const;
const AUTOMATIC = { name: 'auto', about: 'Chosen from the words of the request' };

export const BAR_HINTS: Hint[] = [
  ['Enter', 'start'],
  ['Tab', 'permissions'],
  ['Ctrl+O', 'mode'],
  ['Esc', 'back'],
];

export class CommandBar {
  hasKeys = false;
  /** The commands that the bar has run, for the Terminal tab. */
  readonly requests: CommandRun[] = [];
  #field = fieldOf();
  #level: (typeof LEVELS)[number] = 'normal';
  #mode: string | undefined;

  constructor(
    private readonly view: View,
    private readonly onStart: () => void,
  ) {}

  spans(cols: number): Span[] {
    const level = { ...bold(` ${this.#level} `, LEVEL_TONES[this.#level]), inverse: this.hasKeys };
    const mode = this.#mode ? toned(` ${oneLine(this.#mode, 20)} `, 'accent') : dim(cols < 72 ? ' ' : ' auto mode ');
    const right = [mode, level, plain(' ')];
    const placeholder = this.hasKeys ? 'What should the crew do?' : 'Press : to write a request';
    const field = fieldSpans(this.#field, cols - widthOf(right) - 3, this.hasKeys, placeholder);
    return justify([bold(' › ', 'accent'), ...field], right, cols);
  }

  type(typing: Typing): void {
    const name = keyNameOf(typing);
    if (isCancel(name)) this.hasKeys = false;
    else if (name === 'enter') this.#submit();
    else if (name === 'ctrl+o') this.view.attemptHoldingInput(() => this.#chooseMode());
    else if (name === 'tab' || name === 'shift+tab')
      this.#level = LEVELS.at((LEVELS.indexOf(this.#level) + (name === 'tab' ? 1 : -1)) % LEVELS.length)!;
    else this.#field = edit(this.#field, typing);
  }

  #submit(): void {
    const request = textOf(this.#field).trim();
    if (!request) return;
    const start = () => this.#start(request);
    const question = `Start "${oneLine(request, 200)}" with trust? Its members will run any command without asking.`;
    if (this.#level === 'trust') confirm(this.view, 'Trust', question, start);
    else start();
  }

  async #start(request: string): Promise<void> {
    const words = ['do', '--permissions', this.#level, ...(this.#mode ? ['--mode', this.#mode] : []), '--', request];
    const command = oneLine(`crew ${words.join(' ')}`, OFFICE_LIMITS.commandLength);
    const run: CommandRun = { at: Date.now(), who: PERSON.name, command, output: undefined, hasFailed: false };
    pushBounded(this.requests, [run], OFFICE_LIMITS.commands);
    this.#field = fieldOf();
    this.hasKeys = false;
    this.onStart();
    try {
      run.output = await runForText(this.view, 'do', { request, permissions: this.#level, mode: this.#mode });
    } catch (error) {
      Object.assign(run, { output: messageOf(error), hasFailed: true });
      // The request goes back into the bar to be corrected, unless the person is writing another.
      if (!textOf(this.#field)) this.#field = fieldOf(request);
      if (kindOf(error) === 'unclear mode') {
        this.hasKeys = true;
        await this.view.attempt(() => this.#chooseMode('Which mode do you mean?'));
      } else this.view.say(messageOf(error), 'bad');
    }
    this.view.set();
  }

  async #chooseMode(title = 'Mode'): Promise<void> {
    const view = this.view;
    const { value: modes } = await runCommand(view, 'modes', {});
    const items = [AUTOMATIC, ...modes].map((mode): Item => {
      const choose = () => {
        this.#mode = mode === AUTOMATIC ? undefined : mode.name;
        view.close();
      };
      const left = [bold(`${oneLine(mode.name).padEnd(20)} `), dim(oneLine(mode.about))];
      return { id: mode.name, keywords: mode.name, left, keys: [['enter', 'choose', choose]] };
    });
    openList(view, { title, cols: 90, filter: 'type to find a mode', empty: 'No mode matches.', items });
  }
}
