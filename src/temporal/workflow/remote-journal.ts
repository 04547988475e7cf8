import type { Entry } from '../../adapters/store/journal-format.ts';
import type { Position } from '../protocol.ts';
import { activities } from './activities.ts';
import { faultOf } from './failures.ts';

/** The run's one writer: one append at a time, each with all that came up during the one before. */
export class RemoteJournal {
  #batch: Entry[] = [];
  #written: Promise<void> = Promise.resolve();
  #unwritten = 0;

  constructor(
    private readonly runId: string,
    private position: Position,
    private readonly onFault: (error: unknown) => void,
  ) {}

  get isSynced(): boolean {
    return this.#unwritten === 0;
  }

  append(entry: Entry): void {
    this.#unwritten++;
    if (this.#batch.push(entry) > 1) return;
    this.#written = this.#written.then(() => this.#write());
    this.#written.catch(this.onFault);
  }

  /** Nothing but the disk outlives a worker, so each of these waits for it. */
  flush(): Promise<void> {
    return this.sync();
  }

  save(): Promise<void> {
    return this.sync();
  }

  /** Resolves once all that has been appended is on disk. */
  sync(): Promise<void> {
    return this.#written;
  }

  async #write(): Promise<void> {
    const batch = this.#batch;
    this.#batch = [];
    try {
      this.position = await activities.append(this.runId, this.position, batch);
    } catch (error) {
      throw faultOf(error);
    }
    this.#unwritten -= batch.length;
  }
}
