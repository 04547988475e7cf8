import { existsSync, linkSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { StoredInput } from '../../core/contracts/run.ts';
import type { ErrorReport } from '../../core/errors/fabric-error.ts';
import type { Json, JsonObject } from '../../core/values/json.ts';
import { errorCode, namesIn, writing } from './files.ts';
import { HASH_PATTERN } from './hash.ts';
import { runFolder } from './home.ts';
import { RUN_ID } from './runs.ts';
import { readNote, writeNote } from './notes.ts';

/** What a server was asked for. It is all that there is of a run until its turn comes. */
export interface Ticket<Request = JsonObject> {
  run_id: string;
  created_at: string;
  request: Request;
  inputs: StoredInput[];
  key?: KeyUse;
}

/** The hashes of an idempotency key, and of the request that came with it. */
export interface KeyUse {
  hash: string;
  request: string;
}

export interface KeyEntry {
  run_id: string;
  request: string;
}

/** The question that an answer's key came for, with the hashes of the request and of the answer. */
export interface AnswerKeyEntry {
  question: string;
  request: string;
  answer: string;
}

/** What is still to be done for a run. It exists until the run ends or pauses. */
export interface Order {
  answer?: { question: string; value: Json };
  cancel?: true;
  /** How often its process has died since its journal came to hold this many effects. */
  crashes?: { count: number; effects: number };
}

/** Why a run could not start or go on, when its journal had this head. */
export interface Failure {
  head: string | null;
  error: ErrorReport;
}

/** The files with which a server's runs outlive it. */
export class ServedRuns {
  constructor(readonly home: string) {}

  fileOf(runId: string, name: 'request.json' | 'failure.json' | 'events.jsonl' | 'key.json'): string {
    return join(runFolder(this.home, runId), name);
  }

  ticket<Request>(runId: string): Ticket<Request> | undefined {
    return readNote(this.fileOf(runId, 'request.json'));
  }

  hasTicket(runId: string): boolean {
    return existsSync(this.fileOf(runId, 'request.json'));
  }

  saveTicket(ticket: Ticket<object>): void {
    writeNote(this.fileOf(ticket.run_id, 'request.json'), ticket);
  }

  failure(runId: string): Failure | undefined {
    return readNote(this.fileOf(runId, 'failure.json'));
  }

  saveFailure(runId: string, failure: Failure): void {
    writeNote(this.fileOf(runId, 'failure.json'), failure);
  }

  /** The runs that have an order, oldest first. */
  ordered(): string[] {
    return namesIn(join(this.home, 'queue'))
      .filter((name) => RUN_ID.test(name))
      .sort();
  }

  order(runId: string): Order | undefined {
    return readNote(this.#orderFile(runId));
  }

  hasOrder(runId: string): boolean {
    return existsSync(this.#orderFile(runId));
  }

  saveOrder(runId: string, order: Order): void {
    writeNote(this.#orderFile(runId), order);
  }

  removeOrder(runId: string): void {
    rmSync(this.#orderFile(runId), { force: true });
  }

  /** Undoes a request that nobody was told of. */
  discard(runId: string): void {
    this.removeOrder(runId);
    rmSync(runFolder(this.home, runId), { recursive: true, force: true });
  }

  keyHashes(): string[] {
    return namesIn(join(this.home, 'keys')).filter((name) => HASH_PATTERN.test(name));
  }

  keyFile(hash: string): string {
    return join(this.home, 'keys', hash);
  }

  key(hash: string): KeyEntry | undefined {
    return readNote(this.keyFile(hash));
  }

  /** Gives the key to this run unless another has it, even in another process, and says who has it. */
  takeKey(runId: string, { hash, request }: KeyUse): KeyEntry {
    const draft = this.fileOf(runId, 'key.json');
    const file = this.keyFile(hash);
    writeNote(draft, { run_id: runId, request } satisfies KeyEntry);
    writing(file, () => {
      mkdirSync(dirname(file), { recursive: true });
      try {
        linkSync(draft, file);
      } catch (error) {
        if (errorCode(error) !== 'EEXIST') throw error;
      } finally {
        rmSync(draft);
      }
    });
    return this.key(hash)!;
  }

  answerKey(runId: string, hash: string): AnswerKeyEntry | undefined {
    return readNote(this.#answerKeyFile(runId, hash));
  }

  saveAnswerKey(runId: string, hash: string, entry: AnswerKeyEntry): void {
    writeNote(this.#answerKeyFile(runId, hash), entry);
  }

  #answerKeyFile(runId: string, hash: string): string {
    return join(runFolder(this.home, runId), `answer-${hash}.json`);
  }

  #orderFile(runId: string): string {
    return join(this.home, 'queue', runId);
  }
}
