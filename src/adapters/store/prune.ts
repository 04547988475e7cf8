import { existsSync, lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { BlobStore } from './blobs.ts';
import { conversationFolder } from './conversations.ts';
import { namesIn, STORED_NAME, writing } from './files.ts';
import { runFolder } from './home.ts';
import type { Journal } from './journal-reader.ts';
import { inUse, withPruneLock } from './locks.ts';
import { findNeeds, type Retention } from './prune-plan.ts';
import { stepCacheFolder } from './step-cache.ts';

export interface PruneOptions extends Retention {
  /** Also empties the step cache. */
  cache?: boolean | undefined;
  dryRun?: boolean | undefined;
}

export interface Pruned {
  dry_run: boolean;
  runs: string[];
  conversations: string[];
  blobs: number;
  cache_entries: number;
  bytes: number;
  /** Runs that the options would remove, but that are running or belong to a conversation. */
  held_runs: number;
}

/** Removes old runs, then the blobs that nothing needs. `blobsOf` names those that a run needs. */
export function prune(home: string, options: PruneOptions, blobsOf: (journal: Journal) => string[]): Pruned {
  if (options.dryRun || !existsSync(home)) return survey(home, options, blobsOf).pruned;
  return withPruneLock(home, () => {
    const { pruned, paths } = survey(home, options, blobsOf);
    for (const path of paths) writing(path, () => rmSync(path, { recursive: true, force: true }));
    return pruned;
  });
}

function survey(
  home: string,
  options: PruneOptions,
  blobsOf: (journal: Journal) => string[],
): { pruned: Pruned; paths: string[] } {
  const needs = findNeeds(home, options, inUse(home), blobsOf);
  const blobs = storedFiles(new BlobStore(home).folder, needs.blobs);
  const entries = options.cache ? storedFiles(stepCacheFolder(home), new Set()) : [];
  // Each goes before what it needs, so a prune that is cut short leaves nothing broken.
  const paths = [
    ...needs.spentFiles,
    ...needs.spentConversations.map(({ id, tenant }) => conversationFolder(home, id, tenant)),
    ...[...needs.spentRuns, ...needs.unborn].reverse().map((id) => runFolder(home, id)),
    ...blobs,
    ...entries,
  ];
  const pruned = {
    dry_run: options.dryRun ?? false,
    runs: needs.spentRuns,
    conversations: needs.spentConversations.map(({ id }) => id),
    blobs: blobs.length,
    cache_entries: entries.length,
    bytes: sizeOf(paths),
    held_runs: needs.held,
  };
  return { pruned, paths };
}

function storedFiles(folder: string, except: ReadonlySet<string>): string[] {
  return namesIn(folder).flatMap((name) => {
    const hash = STORED_NAME.exec(name)?.[1];
    return hash === undefined || except.has(hash) ? [] : [join(folder, name)];
  });
}

function sizeOf(paths: readonly string[]): number {
  return paths.reduce((sum, path) => {
    const stat = lstatSync(path, { throwIfNoEntry: false });
    return (
      sum + (stat?.isDirectory() ? sizeOf(namesIn(path).map((name) => join(path, name))) : (stat?.size ?? 0))
    );
  }, 0);
}
