import { join } from 'node:path';
import { sha256 } from './hash.ts';
import { prepareHome, startOfRun } from './home.ts';
import { readNote, writeNote } from './notes.ts';

export interface Owner {
  tenant?: string | undefined;
  conversation?: string | undefined;
}

/** Notes the time, since a run from before it may yet end or be resumed, and would be remembered again. */
export function noteForgetting(home: string, owner: Owner): void {
  prepareHome(home);
  writeNote(noteOf(home, owner), { at: new Date().toISOString() });
}

/** Whether the conversation, or all that its tenant has, was forgotten after the run was asked for. */
export function isForgotten(home: string, owner: Owner, runId: string): boolean {
  const asked = startOfRun(runId)?.toISOString() ?? '';
  return [owner, { tenant: owner.tenant }].some((one) => asked < lastForgotten(home, one));
}

function lastForgotten(home: string, owner: Owner): string {
  return readNote<{ at: string }>(noteOf(home, owner))?.at ?? '';
}

function noteOf(home: string, { tenant, conversation }: Owner): string {
  return join(home, 'memory', 'forgotten', sha256(JSON.stringify([tenant ?? null, conversation ?? null])));
}
