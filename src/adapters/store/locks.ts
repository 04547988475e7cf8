import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { BlobStore } from './blobs.ts';
import { liveClaims, makeClaim, removeDeadClaims, type Claim } from './claims.ts';
import { writeAtomically } from './files.ts';
import { pinsFolder } from './home.ts';

const PRUNE = 'prune';
const ATTEMPTS = 8;
const MAX_BACKOFF_MS = 30;
const POLL_MS = 10;
const MAX_PRUNE_WAIT_MS = 120_000;

const runSubject = (runId: string): string => `run-${runId}`;
const servedSubject = (runId: string): string => `served-${runId}`;
const blobSubject = (hash: string): string => `blob-${hash}`;

/** Makes the caller a run's one writer for the length of `work`. No blob that it stores is pruned meanwhile. */
export async function withRunLock<T>(
  home: string,
  runId: string,
  work: (blobs: BlobStore) => Promise<T>,
): Promise<T> {
  const { lock, isPruning } = await claimAlone(home, runSubject(runId));
  const pins = new Map<string, Claim>();
  const pin = (hash: string): void => {
    if (!pins.has(hash)) pins.set(hash, makeClaim(home, blobSubject(hash)));
    waitForPruning(home);
  };
  try {
    if (isPruning) waitForPruning(home);
    return await work(new BlobStore(home, pin));
  } finally {
    for (const claim of [...pins.values(), lock]) claim.release();
  }
}

/** Makes this process the one that serves a run, queued or going. Undefined if another is, or wants to be. */
export function claimToServe(home: string, runId: string): Claim | undefined {
  const claim = makeClaim(home, servedSubject(runId));
  let isOurs = false;
  try {
    waitForPruning(home);
    isOurs = liveClaims(home, servedSubject(runId)).every(({ file }) => file === claim.file);
    return isOurs ? claim : undefined;
  } finally {
    if (!isOurs) claim.release();
  }
}

/** No pruning removes the blob, or is under way, during `work`. */
export function withBlobPinned(home: string, hash: string, work: () => void): void {
  const claim = makeClaim(home, blobSubject(hash));
  try {
    waitForPruning(home);
    work();
  } finally {
    claim.release();
  }
}

/** Spares a blob for as long as the run is with an engine, even if this process ends. */
export function pinForRun(home: string, runId: string, hash: string): void {
  writeAtomically(join(pinsFolder(home, runId), hash), [], { durable: false });
  waitForPruning(home);
}

export function isRunning(home: string, runId: string): boolean {
  return liveClaims(home, runSubject(runId)).length > 0;
}

export interface InUse {
  runs: Set<string>;
  blobs: Set<string>;
}

/** What live processes hold. */
export function inUse(home: string): InUse {
  const subjects = liveClaims(home).map(({ subject }) => subject);
  const after = (prefix: string): Set<string> =>
    new Set(subjects.filter((one) => one.startsWith(prefix)).map((one) => one.slice(prefix.length)));
  const runs = new Set([...after(runSubject('')), ...after(servedSubject(''))]);
  return { runs, blobs: after(blobSubject('')) };
}

/** While `work` goes on, no run starts, resumes or stores a blob, so what `inUse` says stays true. */
export function withPruneLock<T>(home: string, work: () => T): T {
  const claim = makeClaim(home, PRUNE);
  try {
    removeDeadClaims(home);
    return work();
  } finally {
    claim.release();
  }
}

async function claimAlone(home: string, subject: string): Promise<{ lock: Claim; isPruning: boolean }> {
  for (let attempt = 1; ; attempt++) {
    const claim = makeClaim(home, subject);
    const others = removeDeadClaims(home).filter(({ file }) => file !== claim.file);
    const rival = others.find((other) => other.subject === subject);
    if (!rival) return { lock: claim, isPruning: others.some((other) => other.subject === PRUNE) };
    claim.release();
    if (attempt === ATTEMPTS) {
      const msg = `The run is still going, in process ${rival.pid}.`;
      throw FabricError.of('usage', { type: 'run_locked', msg, hint: 'Let it finish, or stop it first.' });
    }
    // Two that claim at the same moment both step back, for different times.
    await sleep(Math.random() * MAX_BACKOFF_MS);
  }
}

/** It blocks, since blobs are stored in the middle of writing a line. */
function waitForPruning(home: string): void {
  for (let waited = 0; ; waited += POLL_MS) {
    const [pruner] = liveClaims(home, PRUNE);
    if (!pruner) return;
    if (waited > MAX_PRUNE_WAIT_MS) {
      const msg = `Process ${pruner.pid} has been pruning runs for too long.`;
      throw FabricError.of('journal', { type: 'home_locked', msg, hint: 'Let it finish, or stop it.' });
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  }
}
