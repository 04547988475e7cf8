import { existsSync } from 'node:fs';
import type {
  Exchange,
  MemoryChange,
  Passage,
  Search,
  Shelf,
  ShelfContents,
} from '../../core/contracts/memory.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { isList, type Json, type JsonObject } from '../../core/values/json.ts';
import { memoryFile, transact, type Sql } from './memory-database.ts';
import { isForgotten, noteForgetting, type Owner } from './memory-forgotten.ts';
import { putDocument, removeDocument, searchShelf, type IndexedDocument } from './memory-passages.ts';

/** One owner's memory. No method takes a tenant, so none can reach another's. */
export class MemoryStore {
  constructor(
    private readonly home: string,
    private readonly owner: Owner,
    private readonly runId?: string,
  ) {}

  recall(shelf: Shelf, last = -1): Promise<ShelfContents> {
    return this.#read(shelf, { values: {}, exchanges: [] }, (sql, id) => ({
      values: valuesOf(sql, id),
      exchanges: sql<{ number: number; exchange: string }>(
        'SELECT number, exchange FROM exchanges WHERE shelf = ? ORDER BY number DESC LIMIT ?',
        id,
        last,
      )
        .reverse()
        .map(({ number, exchange }) => ({ number, ...(JSON.parse(exchange) as Exchange) })),
    }));
  }

  search(search: Search): Promise<Passage[]> {
    return this.#read(search.shelf, [], (sql, id) => searchShelf(sql, id, search));
  }

  /** Does nothing if a change has been made under this `key` before. */
  change(shelf: Shelf, change: MemoryChange, key?: string): Promise<void> {
    return this.#write(shelf, (sql, id) => {
      const isNew =
        key === undefined ||
        sql('INSERT OR IGNORE INTO changes VALUES (?, ?) RETURNING key', id, key).length > 0;
      if (isNew) apply(sql, id, change);
    });
  }

  /** Keeps what a run was told or said, unless its owner has been forgotten since it started. */
  async remember(shelf: Shelf, change: MemoryChange, key: string): Promise<void> {
    if (this.runId && isForgotten(this.home, this.owner, this.runId)) return;
    await this.change(shelf, change, key);
  }

  putDocuments(shelf: Shelf, documents: readonly IndexedDocument[]): Promise<void> {
    return this.#write(shelf, (sql, id) => documents.forEach((document) => putDocument(sql, id, document)));
  }

  /** Gives the ids that were there. */
  removeDocuments(shelf: Shelf, ids: readonly string[]): Promise<string[]> {
    return this.#write(shelf, (sql, id) => ids.filter((document) => removeDocument(sql, id, document)));
  }

  /** Erases the owner's conversation, or with none all that the tenant has. */
  async forget(): Promise<void> {
    if (existsSync(this.home)) noteForgetting(this.home, this.owner);
    if (!existsSync(memoryFile(this.home))) return;
    const { tenant, conversation } = this.owner;
    await transact(this.home, 'write', (sql) => {
      sql(
        'DELETE FROM shelves WHERE tenant = ? AND conversation = coalesce(?, conversation)',
        encoded(tenant),
        conversation === undefined ? null : encoded(conversation),
      );
      // The index keeps deleted words until it is merged. Its own secure-delete is many times slower.
      sql("INSERT INTO words (words) VALUES ('optimize')");
    });
  }

  async #read<T>(shelf: Shelf, empty: T, work: (sql: Sql, id: number) => T): Promise<T> {
    const address = this.#addressOf(shelf);
    if (!existsSync(memoryFile(this.home))) return empty;
    return transact(this.home, 'read', (sql) => {
      const id = shelfAt(sql, address);
      return id === undefined ? empty : work(sql, id);
    });
  }

  async #write<T>(shelf: Shelf, work: (sql: Sql, id: number) => T): Promise<T> {
    const address = this.#addressOf(shelf);
    return transact(this.home, 'write', (sql) => {
      sql(
        'INSERT OR IGNORE INTO shelves (tenant, conversation, store, holds) VALUES (?, ?, ?, ?)',
        ...address,
      );
      return work(sql, shelfAt(sql, address)!);
    });
  }

  #addressOf({ store, scope, holds }: Shelf): string[] {
    const { tenant, conversation } = this.owner;
    if (scope === 'conversation' && conversation === undefined) {
      throw FabricError.of('usage', {
        type: 'no_conversation',
        msg: `A conversation's ${holds} cannot be used without a conversation.`,
        hint: 'Give its id as the option "conversation".',
      });
    }
    return [encoded(tenant), encoded(scope === 'tenant' ? undefined : conversation), encoded(store), holds];
  }
}

/** No name is `null`, which no text's JSON can be. */
function encoded(name: string | undefined): string {
  return JSON.stringify(name ?? null);
}

function shelfAt(sql: Sql, address: readonly string[]): number | undefined {
  const statement =
    'SELECT id FROM shelves WHERE tenant = ? AND conversation = ? AND store = ? AND holds = ?';
  return sql<{ id: number }>(statement, ...address)[0]?.id;
}

function apply(sql: Sql, shelf: number, change: MemoryChange): void {
  if ('set' in change) setValues(sql, shelf, change.set);
  else if ('append' in change) append(sql, shelf, change.to, change.append);
  else if ('exchange' in change) {
    sql(
      'INSERT INTO exchanges VALUES (?, ?, ?)',
      shelf,
      nextNumber(sql, shelf),
      JSON.stringify(change.exchange),
    );
  } else if ('index' in change) {
    putDocument(sql, shelf, { id: `exchange ${nextNumber(sql, shelf)}`, parts: change.index });
  } else {
    const covered = sql(
      'DELETE FROM exchanges WHERE shelf = ? AND number <= ? RETURNING number',
      shelf,
      change.through,
    );
    if (covered.length > 0) setValues(sql, shelf, { summary: change.summary });
  }
}

function nextNumber(sql: Sql, shelf: number): number {
  const statement = 'UPDATE shelves SET exchanges = exchanges + 1 WHERE id = ? RETURNING exchanges';
  return sql<{ exchanges: number }>(statement, shelf)[0]!.exchanges;
}

function valuesOf(sql: Sql, shelf: number): JsonObject {
  const rows = sql<{ key: string; value: string }>(
    'SELECT key, value FROM entries WHERE shelf = ? ORDER BY key',
    shelf,
  );
  return Object.fromEntries(
    rows.map(({ key, value }) => [JSON.parse(key) as string, JSON.parse(value) as Json]),
  );
}

function setValues(sql: Sql, shelf: number, values: JsonObject): void {
  for (const [key, value] of Object.entries(values)) {
    if (value === null) sql('DELETE FROM entries WHERE shelf = ? AND key = ?', shelf, encoded(key));
    else sql('INSERT OR REPLACE INTO entries VALUES (?, ?, ?)', shelf, encoded(key), JSON.stringify(value));
  }
}

function append(sql: Sql, shelf: number, key: string, item: Json): void {
  const [row] = sql<{ value: string }>(
    'SELECT value FROM entries WHERE shelf = ? AND key = ?',
    shelf,
    encoded(key),
  );
  const list: unknown = row ? JSON.parse(row.value) : [];
  if (!isList(list)) {
    const msg = `Nothing can be appended to "${key}", which does not hold a list.`;
    throw FabricError.of('execution', { loc: [key], type: 'list_type', msg });
  }
  setValues(sql, shelf, { [key]: [...list, item] });
}
