import type { ServeOptions } from '../../serve/options.ts';
import type { DocumentFlags, EngineFlags, GlobalFlags } from '../flags.ts';
import { documentOptionsOf, refuseDocumentFlags } from './document-options.ts';
import { usageError } from './usage-error.ts';

export interface ServeFlags extends GlobalFlags, EngineFlags, DocumentFlags {
  port?: string;
  host?: string;
  allowHost?: string[];
  allowOrigin?: string[];
  root?: string[];
  workflow?: string[];
  document?: string[];
  maxRunning?: string;
  maxQueued?: string;
  maxUpload?: string;
  maxJson?: string;
  threads?: string;
  stepTimeout?: string;
  threadMemory?: string;
}

const UNITS = ['', 'kib', 'mib', 'gib'];

export function serveOptionsOf(flags: ServeFlags): ServeOptions {
  if (!flags.document) refuseDocumentFlags(flags);
  return {
    ...documentOptionsOf(flags),
    dir: flags.fabric,
    port: whole('--port', flags.port, 0, 65_535),
    host: flags.host,
    allowHosts: flags.allowHost,
    allowOrigins: flags.allowOrigin,
    roots: flags.root,
    workflows: flags.workflow,
    documents: flags.document,
    maxRunning: whole('--max-running', flags.maxRunning),
    maxQueued: whole('--max-queued', flags.maxQueued, 0),
    maxUploadBytes: size('--max-upload', flags.maxUpload),
    maxJsonBytes: size('--max-json', flags.maxJson),
    threads: whole('--threads', flags.threads),
    stepTimeoutMs: milliseconds('--step-timeout', flags.stepTimeout),
    threadMemoryBytes: size('--thread-memory', flags.threadMemory),
  };
}

function whole(flag: string, given: string | undefined, least = 1, most = 1_000_000): number | undefined {
  if (given === undefined) return undefined;
  if (/^\d+$/.test(given) && Number(given) >= least && Number(given) <= most) return Number(given);
  throw usageError('bad_flag', `${flag} takes a whole number from ${least} to ${most}, but got "${given}".`);
}

function size(flag: string, given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  const [, count, unit = ''] = /^([1-9]\d*) ?([kmg]ib)?$/.exec(given.toLowerCase()) ?? [];
  if (count) return Number(count) * (1 << (10 * UNITS.indexOf(unit)));
  throw usageError('bad_flag', `${flag} takes bytes, or a size such as 512KiB or 20MiB, but got "${given}".`);
}

function milliseconds(flag: string, seconds: string | undefined): number | undefined {
  if (seconds === undefined) return undefined;
  if (/^\d+(\.\d+)?$/.test(seconds) && Number(seconds) > 0) return Math.ceil(Number(seconds) * 1000);
  throw usageError('bad_flag', `${flag} takes a number of seconds above 0, but got "${seconds}".`);
}
