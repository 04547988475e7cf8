import { setImmediate as breathe } from 'node:timers/promises';
import { startOfRun } from '../../adapters/store/home.ts';
import { runFolders } from '../../adapters/store/runs.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { refusal } from './refusals.ts';
import type { PageRequest, RunLabel, RunPage, RunService, RunSummary, RunView } from './service.ts';
import { summaryOf, type Shelf } from './shelf.ts';

const PAGE_SIZE = 50;
const MAX_PAGE_SIZE = 500;

interface Known {
  label: RunLabel;
  /** No run goes on from `ok`, so that status need not be read twice. */
  isOk?: boolean;
}

/** Lists a home's runs. To pick among them it reads each one's request once, and remembers its label. */
export class Listing {
  readonly #known = new Map<string, Known>();

  constructor(
    private readonly shelf: Shelf,
    private readonly view: (id: string) => RunView,
  ) {}

  async page({ limit = PAGE_SIZE, cursor, tenant }: PageRequest = {}): Promise<RunPage> {
    if (!Number.isInteger(limit) || limit < 1 || limit > MAX_PAGE_SIZE)
      throw refusal('value_error', `The limit must be a whole number from 1 to ${MAX_PAGE_SIZE}.`);
    if (cursor !== undefined && !startOfRun(cursor) && !this.shelf.has(cursor))
      throw refusal('value_error', 'This is not a cursor.', "Give the last page's next_cursor.");
    const runs: RunSummary[] = [];
    for (const id of this.#names().filter((name) => cursor === undefined || name < cursor)) {
      if (tenant !== undefined && (await this.#know(id))?.label.tenant !== tenant) continue;
      if (!this.shelf.has(id)) continue;
      if (runs.length === limit) return { runs, next_cursor: runs.at(-1)!.run_id };
      runs.push(await this.#summary(id));
    }
    return { runs, next_cursor: null };
  }

  async find(...[fits, hasStatus]: Parameters<RunService['find']>): Promise<string[]> {
    const ids: string[] = [];
    for (const id of this.#names()) {
      const known = await this.#know(id);
      if (!known || !fits(known.label)) continue;
      if (hasStatus) {
        const status = known.isOk ? 'ok' : (await this.#summary(id)).status;
        known.isOk = status === 'ok';
        if (!hasStatus(status)) continue;
      }
      ids.push(id);
    }
    return ids;
  }

  /** Newest first. Runs that have been pruned are forgotten. */
  #names(): string[] {
    const names = new Set(runFolders(this.shelf.home));
    for (const id of this.#known.keys()) if (!names.has(id)) this.#known.delete(id);
    return [...names].reverse();
  }

  async #know(id: string): Promise<Known | undefined> {
    if (this.#known.has(id)) return this.#known.get(id);
    await breathe();
    const found = this.shelf.has(id) ? unlessDamaged(() => this.shelf.describe(id)) : undefined;
    if (!found) return undefined;
    const { target, conversation, tenant } = found;
    const known = { label: { run_id: id, target, conversation, tenant } };
    this.#known.set(id, known);
    return known;
  }

  async #summary(id: string): Promise<RunSummary> {
    await breathe();
    return (
      unlessDamaged(() => summaryOf(this.view(id))) ?? {
        run_id: id,
        status: 'failed',
        created_at: startOfRun(id)?.toISOString() ?? '',
        question: '',
        target: null,
        conversation: null,
        tenant: null,
      }
    );
  }
}

/** One damaged record must not hide the others. */
function unlessDamaged<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (FabricError.is(error)) return undefined;
    throw error;
  }
}
