// A view whose dialogs lie on a page, and close back to it.
import type { Tone } from '../surface.ts';
import { View } from '../view.ts';
import type { Dialog, Page } from './dialog.ts';

export class ViewOverPage extends View {
  constructor(
    private readonly view: View,
    private readonly page: Page,
  ) {
    super(view.store, view.host);
  }

  override get signal(): AbortSignal {
    return this.view.signal;
  }

  override open(dialog: Dialog): void {
    // The person may have left the page, such as for an editor.
    if (this.state.dialog?.page !== this.page) this.page.show();
    super.open(Object.assign(dialog, { page: this.page }));
  }

  override close(): void {
    this.page.show();
  }

  override say(text: string, tone?: Tone): void {
    this.view.say(text, tone);
  }
}
