import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { errorCode } from './files.ts';
import { sha256 } from './hash.ts';

const UNKNOWN_BIRTH = '0';
/** In /proc/PID/stat, counted from the state, which follows the program's name. */
const START_TIME_FIELD = 19;

export interface ProcessIdentity {
  /** The machine or container within which `pid` has a meaning. */
  host: string;
  pid: number;
  /** Tells a process from a later one that was given the same id. */
  birth: string;
}

let self: ProcessIdentity | undefined;

export function thisProcess(): ProcessIdentity {
  return (self ??= {
    host: short(`${hostname()} ${attempt(() => readlinkSync('/proc/self/ns/pid'))}`),
    pid: process.pid,
    birth: birthOf(process.pid) ?? UNKNOWN_BIRTH,
  });
}

/** Undefined when it cannot be told from here: on another machine, or on a system without /proc. */
export function isAlive({ host, pid, birth }: ProcessIdentity): boolean | undefined {
  const own = thisProcess();
  if (host !== own.host) return undefined;
  if (pid === own.pid && birth === own.birth && birth !== UNKNOWN_BIRTH) return true;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errorCode(error) === 'ESRCH') return false;
  }
  const found = birth === UNKNOWN_BIRTH ? undefined : birthOf(pid);
  return found === undefined ? undefined : found === birth;
}

function birthOf(pid: number): string | undefined {
  return attempt(() => {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    // A killed process keeps its id until its parent collects it.
    if (fields[0] === 'Z') return 'ended';
    return short(`${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8')} ${fields[START_TIME_FIELD]}`);
  });
}

function short(text: string): string {
  return sha256(text).slice(0, 12);
}

function attempt(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
