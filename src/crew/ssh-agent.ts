import { renameSync, rmSync, symlinkSync } from 'node:fs';
import type { Environment } from '../protocol/wire.ts';

/** A forwarded agent's socket dies with its SSH connection, so members get a link to the person's latest socket. */
export class SshAgentLink {
  constructor(private readonly path: string) {}

  /** Points the link at this environment's agent, if it has one. Returns what a member's environment needs. */
  follow({ SSH_AUTH_SOCK }: Environment): { SSH_AUTH_SOCK?: string } {
    if (!SSH_AUTH_SOCK) return {};
    if (SSH_AUTH_SOCK !== this.path) {
      const draft = `${this.path}.new`;
      rmSync(draft, { force: true });
      symlinkSync(SSH_AUTH_SOCK, draft);
      renameSync(draft, this.path);
    }
    return { SSH_AUTH_SOCK: this.path };
  }

  dispose(): void {
    rmSync(this.path, { force: true });
  }
}
