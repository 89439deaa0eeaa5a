export const STATUSES = ['queued', 'submitting', 'submitted', 'accepted', 'cancelled', 'failed', 'uncertain'] as const;
export type MessageStatus = (typeof STATUSES)[number];

export interface Delivery {
  id: string;
  to: string;
  status: MessageStatus;
  /** Why it waits, failed or is uncertain. */
  reason: string | null;
}

export interface Deliveries {
  deliveries: Delivery[];
}

export interface MessageInfo extends Delivery {
  from: string;
  /** From `--from`. It proves nothing. */
  label: string | null;
  text: string;
  /** Attachments, on the mail-board. */
  files?: string[];
  /** Milliseconds since 1970. */
  sentAt: number;
}

/** The reason of a `submitted` message that may yet become `accepted`. */
export const AWAITING_RECEIPT = 'awaiting receipt';

export function deliveryOf({ id, to, status, reason }: Delivery): Delivery {
  return { id, to, status, reason };
}

export function isFinal({ status, reason }: Delivery): boolean {
  return status !== 'queued' && status !== 'submitting' && reason !== AWAITING_RECEIPT;
}

export function hasGoneWrong({ status }: Delivery): boolean {
  return status === 'failed' || status === 'uncertain' || status === 'cancelled';
}

export function describeStatus({ status, reason }: Delivery): string {
  return reason ? `${status}: ${reason}` : status;
}
