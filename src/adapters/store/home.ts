import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomSuffix, writing } from './files.ts';

const OWN_FOLDERS = [
  'runs',
  'blobs',
  'cache',
  'conversations',
  'memory',
  'locks',
  'uploads',
  'queue',
  'keys',
];

/** Makes the folder that holds runs. It hides itself from git, unless it is a folder with other things in it. */
export function prepareHome(home: string): void {
  const ignore = join(home, '.gitignore');
  if (existsSync(ignore)) return;
  writing(home, () => {
    mkdirSync(home, { recursive: true });
    const isOurs = readdirSync(home).every((name) => name === '.gitignore' || OWN_FOLDERS.includes(name));
    writeFileSync(ignore, isOurs ? '*\n' : OWN_FOLDERS.map((name) => `/${name}/\n`).join(''));
  });
}

export function runFolder(home: string, runId: string): string {
  return join(home, 'runs', runId);
}

export function journalFile(home: string, runId: string): string {
  return join(runFolder(home, runId), 'journal.jsonl');
}

/** An engine outlives the process that holds the run's lock, so this note keeps other writers away. */
export function handOverNote(home: string, runId: string): string {
  return join(runFolder(home, runId), 'handed-over.json');
}

/** Holds an empty file for each blob that an engine has stored for a run, named by its hash. */
export function pinsFolder(home: string, runId: string): string {
  return join(runFolder(home, runId), 'scratch', 'pins');
}

/** The time in UTC, to the millisecond so that ids sort by age, then a random part. */
export function newRunId(now: Date): string {
  const digits = now.toISOString().replace(/\D/g, '');
  return `${digits.slice(0, 8)}-${digits.slice(8, 14)}-${digits.slice(14)}${randomSuffix().slice(0, 6)}`;
}

/** When a run was asked for. Undefined for a name that `newRunId` did not make. */
export function startOfRun(runId: string): Date | undefined {
  const iso = runId.replace(/^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)-(\d{3})\w*$/, '$1-$2-$3T$4:$5:$6.$7Z');
  return iso === runId || Number.isNaN(Date.parse(iso)) ? undefined : new Date(iso);
}
