import { mkdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type Libsql from 'libsql';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import { errorCode } from './files.ts';
import { prepareHome } from './home.ts';

const MEMORY_FORMAT = 1;
const MAX_WAIT_MS = 10_000;
/** SQLite's own wait blocks the whole process, so it is only long enough for readers to make way for a commit. */
const BUSY_TIMEOUT_MS = 10;
const MAX_BACKOFF_MS = 40;
const BUSY = /^SQLITE_(?:BUSY|LOCKED)/;

// Every text of a user's is stored as JSON. The driver cuts a text short at a NUL and turns each lone
// surrogate into U+FFFD, so two tenants' names could otherwise become one.
const SCHEMA = `
  CREATE TABLE shelves (
    id INTEGER PRIMARY KEY,
    tenant TEXT NOT NULL, conversation TEXT NOT NULL, store TEXT NOT NULL, holds TEXT NOT NULL,
    exchanges INTEGER NOT NULL DEFAULT 0,
    UNIQUE (tenant, conversation, store, holds));
  CREATE TABLE entries (
    shelf INTEGER NOT NULL REFERENCES shelves ON DELETE CASCADE,
    key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (shelf, key));
  CREATE TABLE exchanges (
    shelf INTEGER NOT NULL REFERENCES shelves ON DELETE CASCADE,
    number INTEGER NOT NULL, exchange TEXT NOT NULL, PRIMARY KEY (shelf, number));
  CREATE TABLE changes (
    shelf INTEGER NOT NULL REFERENCES shelves ON DELETE CASCADE,
    key TEXT NOT NULL, PRIMARY KEY (shelf, key));
  CREATE TABLE passages (
    id INTEGER PRIMARY KEY,
    shelf INTEGER NOT NULL REFERENCES shelves ON DELETE CASCADE,
    document TEXT NOT NULL, part INTEGER NOT NULL, content TEXT NOT NULL, model TEXT, vector BLOB,
    UNIQUE (shelf, document, part));
  CREATE VIRTUAL TABLE words USING fts5(
    shelf, text, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'");
  CREATE TRIGGER unindex AFTER DELETE ON passages BEGIN DELETE FROM words WHERE rowid = old.id; END;
  PRAGMA user_version = ${MEMORY_FORMAT};`;

/** Runs one statement, and gives its rows. */
export type Sql = <Row = never>(statement: string, ...params: (string | number | Buffer | null)[]) => Row[];

interface Connection {
  file: string;
  inode: number | undefined;
  database: Libsql.Database;
  sql: Sql;
}

/** The driver frees a connection only when it is collected, so the latest one is kept and used again. */
let latest: Connection | undefined;

export function memoryFile(home: string): string {
  return join(home, 'memory', 'memory.db');
}

/**
 * Does `work` in one transaction. Other processes wait for it, and see all of it or none.
 * It is rolled back and done again while the file is busy, so it must change nothing else.
 */
export async function transact<T>(home: string, mode: 'read' | 'write', work: (sql: Sql) => T): Promise<T> {
  const { default: Database } = await import('libsql');
  const deadline = performance.now() + MAX_WAIT_MS;
  for (;;) {
    try {
      return inTransaction(connectionTo(Database, home), mode, work);
    } catch (error) {
      if (FabricError.is(error)) throw error;
      if (!BUSY.test(errorCode(error) ?? '') || performance.now() > deadline)
        throw unusable(memoryFile(home), error);
    }
    await sleep(Math.random() * MAX_BACKOFF_MS);
  }
}

function connectionTo(Database: typeof Libsql, home: string): Connection {
  const file = memoryFile(home);
  if (latest?.file === file && latest.inode === inodeOf(file)) return latest;
  latest?.database.close();
  latest = undefined;
  prepareHome(home);
  return (latest = connect(Database, file));
}

function connect(Database: typeof Libsql, file: string): Connection {
  mkdirSync(dirname(file), { recursive: true });
  const database = new Database(file);
  database.exec(
    `PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON`,
  );
  const statements = new Map<string, Libsql.Statement<unknown[]>>();
  const sql: Sql = <Row>(text: string, ...params: unknown[]) => {
    if (!statements.has(text)) statements.set(text, database.prepare(text));
    return statements.get(text)!.all(params) as Row[];
  };
  return { file, inode: inodeOf(file), database, sql };
}

function inTransaction<T>(connection: Connection, mode: 'read' | 'write', work: (sql: Sql) => T): T {
  const { database, sql, file } = connection;
  // A reader that later wants to write fails at once if another process is writing. A writer waits.
  database.exec(mode === 'write' || formatOf(sql) === 0 ? 'BEGIN IMMEDIATE' : 'BEGIN');
  try {
    const format = formatOf(sql);
    if (format === 0) database.exec(SCHEMA);
    else if (format !== MEMORY_FORMAT) throw unknownFormat(file, format);
    const result = work(sql);
    database.exec('COMMIT');
    return result;
  } catch (error) {
    if (database.inTransaction) database.exec('ROLLBACK');
    throw error;
  }
}

function formatOf(sql: Sql): number {
  return sql<{ user_version: number }>('SELECT user_version FROM pragma_user_version')[0]!.user_version;
}

function inodeOf(file: string): number | undefined {
  return statSync(file, { throwIfNoEntry: false })?.ino;
}

function unknownFormat(file: string, format: number): FabricError {
  const msg = `The memory is stored in format ${format}, which this version cannot read.`;
  return FabricError.of('journal', { type: 'unknown_format', msg, hint: 'Upgrade Heddle.', file });
}

const REMEDIES: [code: RegExp, type: string, hint: string][] = [
  [BUSY, 'memory_busy', 'Another process is holding it. Try again, or resume the run.'],
  [/^SQLITE_(?:NOTADB|CORRUPT)/, 'memory_damaged', 'Restore the file, or remove it to start with no memory.'],
  [/^(?:SQLITE_FULL|ENOSPC)/, 'disk_full', 'Free some space.'],
];

function unusable(file: string, cause: unknown): FabricError {
  const [, type = 'cannot_write', hint = 'Set HEDDLE_HOME to a folder that you can write to.'] =
    REMEDIES.find(([code]) => code.test(errorCode(cause) ?? '')) ?? [];
  const msg = `The memory cannot be used: ${messageOf(cause)}.`;
  return new FabricError('journal', msg, [{ loc: [], type, msg, hint, file }], { cause });
}
