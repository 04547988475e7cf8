import type { Embedding, Passage, Search } from '../../core/contracts/memory.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import type { JsonObject } from '../../core/values/json.ts';
import type { Sql } from './memory-database.ts';
import { indexedText, termsOf } from './memory-words.ts';

export interface IndexedDocument {
  id: string;
  parts: readonly { text: string; embedding?: Embedding | undefined }[];
  metadata?: JsonObject | undefined;
}

/** By the passage's row. */
type Scores = Map<number, number>;

const FLOAT_BYTES = 4;
const SCORE_SCALE = 1e4;

export function removeDocument(sql: Sql, shelf: number, id: string): boolean {
  const statement = 'DELETE FROM passages WHERE shelf = ? AND document = ? RETURNING id';
  return sql(statement, shelf, JSON.stringify(id)).length > 0;
}

export function putDocument(sql: Sql, shelf: number, { id, parts, metadata }: IndexedDocument): void {
  removeDocument(sql, shelf, id);
  for (const [at, { text, embedding }] of parts.entries()) {
    sql(
      'INSERT INTO passages (shelf, document, part, content, model, vector) VALUES (?, ?, ?, ?, ?, ?)',
      shelf,
      JSON.stringify(id),
      at + 1,
      JSON.stringify({ text, metadata }),
      embedding ? JSON.stringify(embedding.model) : null,
      embedding ? bytesOf(unit(embedding.vector)) : null,
    );
    sql(
      'INSERT INTO words (rowid, shelf, text) VALUES (last_insert_rowid(), ?, ?)',
      `s${shelf}`,
      indexedText(text),
    );
  }
}

export function searchShelf(sql: Sql, shelf: number, search: Search): Passage[] {
  const { query, embedding, top_k: most, threshold } = search;
  const terms = termsOf(query);
  const scores = embedding
    ? byMeaning(sql, shelf, embedding, search.shelf.store)
    : byWords(sql, shelf, terms);
  const passing = [...scores]
    .map(([row, score]) => ({ row, score: Math.min(1, Math.round(score * SCORE_SCALE) / SCORE_SCALE) }))
    .filter(({ score }) => score > 0 && score >= threshold)
    .sort((a, b) => b.score - a.score);
  const least = passing[most - 1]?.score ?? 0;
  const contenders = passing.filter(({ score }) => score >= least);
  const density = embedding || contenders.length < 2 ? undefined : densities(sql, shelf, terms, contenders);
  const densityOf = (row: number): number => density?.get(row) ?? 0;
  return contenders
    .sort((a, b) => b.score - a.score || densityOf(b.row) - densityOf(a.row) || b.row - a.row)
    .slice(0, most)
    .map(({ row, score }) => passageAt(sql, row, score));
}

function matching(shelf: number, terms: readonly string[]): string {
  return `shelf:s${shelf} AND text:(${terms.map((term) => `"${term}"`).join(' OR ')})`;
}

/**
 * The share of the query's terms that a passage holds, each weighted by BM25's inverse document
 * frequency. FTS5's own `bm25()` counts the whole table, so one tenant's words would move another's scores.
 */
function byWords(sql: Sql, shelf: number, terms: readonly string[]): Scores {
  const { size } = sql<{ size: number }>('SELECT count(*) AS size FROM passages WHERE shelf = ?', shelf)[0]!;
  const held: Scores = new Map();
  let whole = 0;
  for (const term of terms) {
    const rows = sql<{ row: number }>(
      'SELECT rowid AS row FROM words WHERE words MATCH ?',
      matching(shelf, [term]),
    );
    // A term that no passage holds would otherwise outweigh all that do.
    const count = Math.max(1, rows.length);
    const weight = Math.log(1 + (size - count + 0.5) / (count + 0.5));
    whole += weight;
    for (const { row } of rows) held.set(row, (held.get(row) ?? 0) + weight);
  }
  return new Map([...held].map(([row, weight]) => [row, weight / whole]));
}

/** Matches for each character of a passage, which tells apart those that hold the same terms. */
function densities(sql: Sql, shelf: number, terms: readonly string[], among: { row: number }[]): Scores {
  const rows = sql<{ row: number; density: number }>(
    `SELECT rowid AS row, length(highlight(words, 1, '*', '')) * 1.0 / length(text) AS density
     FROM words WHERE words MATCH ? AND +rowid IN (SELECT value FROM json_each(?))`,
    matching(shelf, terms),
    JSON.stringify(among.map(({ row }) => row)),
  );
  return new Map(rows.map(({ row, density }) => [row, density]));
}

/** The cosine of the angle between the query's vector and each passage's. */
function byMeaning(sql: Sql, shelf: number, { model, vector }: Embedding, store: string): Scores {
  const query = unit(vector);
  const rows = sql<{ row: number; document: string; model: string | null; vector: ArrayBuffer | null }>(
    'SELECT id AS row, document, model, vector FROM passages WHERE shelf = ?',
    shelf,
  );
  const wanted = `${query.length} dimensions by ${JSON.stringify(model)}`;
  return new Map(
    rows.map((passage) => {
      const bytes = passage.vector && Buffer.from(passage.vector);
      const found = bytes ? `${bytes.length / FLOAT_BYTES} dimensions by ${passage.model}` : 'no embedding';
      if (!bytes || found !== wanted) throw incomparable(store, passage.document, found, wanted);
      return [passage.row, query.reduce((sum, x, at) => sum + x * bytes.readFloatLE(at * FLOAT_BYTES), 0)];
    }),
  );
}

function incomparable(store: string, document: string, found: string, wanted: string): FabricError {
  return FabricError.of('dependency', {
    type: 'embedding_mismatch',
    msg: `In the store "${store}", ${document} has ${found}, but the query has ${wanted}.`,
    hint: 'Search with the model that the store was filled with, or fill it again with this one.',
  });
}

function passageAt(sql: Sql, row: number, score: number): Passage {
  const { document, part, content } = sql<{ document: string; part: number; content: string }>(
    'SELECT document, part, content FROM passages WHERE id = ?',
    row,
  )[0]!;
  return {
    document: JSON.parse(document) as string,
    part,
    score,
    ...(JSON.parse(content) as { text: string }),
  };
}

function unit(vector: readonly number[]): number[] {
  const length = Math.sqrt(vector.reduce((sum, x) => sum + x * x, 0)) || 1;
  return vector.map((x) => x / length);
}

function bytesOf(vector: readonly number[]): Buffer {
  const bytes = Buffer.alloc(vector.length * FLOAT_BYTES);
  vector.forEach((x, at) => bytes.writeFloatLE(x, at * FLOAT_BYTES));
  return bytes;
}
