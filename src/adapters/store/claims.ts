import { closeSync, existsSync, mkdirSync, openSync, statSync, utimes } from 'node:fs';
import { join } from 'node:path';
import { namesIn, randomSuffix, removeFile, writing } from './files.ts';
import { isAlive, thisProcess } from './process-identity.ts';

const NAME = /^(?<subject>[\w-]+)\.(?<host>\w+)\.(?<pid>[1-9]\d*)\.(?<birth>\w+)\.\w+$/;
const HEARTBEAT_MS = 10_000;
/** How long a silent holder is believed, when its process cannot be looked up. */
export const LEASE_MS = 120_000;

/**
 * An empty file whose name says which process wants what. A process makes its claim first and
 * looks for rivals second, so of any two, at least one sees the other. No name is ever used twice,
 * so a dead process's claim can be removed without a race.
 */
export interface Claim {
  file: string;
  release(): void;
}

export interface LiveClaim {
  file: string;
  subject: string;
  pid: number;
}

export function makeClaim(home: string, subject: string): Claim {
  const { host, pid, birth } = thisProcess();
  const file = join(folderOf(home), [subject, host, pid, birth, randomSuffix()].join('.'));
  writing(file, () => {
    if (!existsSync(folderOf(home))) mkdirSync(folderOf(home), { recursive: true });
    closeSync(openSync(file, 'wx'));
  });
  const heartbeat = setInterval(() => utimes(file, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  return {
    file,
    release() {
      clearInterval(heartbeat);
      removeFile(file);
    },
  };
}

/** On one subject, or on all. */
export function liveClaims(home: string, subject?: string): LiveClaim[] {
  return claimsOn(home, subject).filter(({ isLive }) => isLive);
}

/** Gives those that are left. */
export function removeDeadClaims(home: string): LiveClaim[] {
  const claims = claimsOn(home);
  for (const { file, isLive } of claims) if (!isLive) removeFile(file);
  return claims.filter(({ isLive }) => isLive);
}

function claimsOn(home: string, wanted?: string): (LiveClaim & { isLive: boolean })[] {
  const names = namesIn(folderOf(home)).filter((name) => name.startsWith(wanted ?? ''));
  return names.flatMap((name) => {
    const { subject, host = '', pid, birth = '' } = NAME.exec(name)?.groups ?? {};
    if (!subject || subject !== (wanted ?? subject)) return [];
    const file = join(folderOf(home), name);
    const isLive = isAlive({ host, pid: Number(pid), birth }) ?? isFresh(file);
    return [{ file, subject, pid: Number(pid), isLive }];
  });
}

function isFresh(file: string): boolean {
  return Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < LEASE_MS;
}

function folderOf(home: string): string {
  return join(home, 'locks');
}
