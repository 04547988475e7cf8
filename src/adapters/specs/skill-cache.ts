import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Findings } from './spec-text.ts';

export interface SkillCachePlace {
  folder: string;
  /** The hash of the code that parses. What other code stored is ignored. */
  parser: string;
}

/**
 * A fabric's own faultless skills as they last parsed, under the keys of `SpecReader`. Settings and agents
 * are never kept, since the commands and addresses in them must come from the fabric's own files.
 */
export class SkillCache {
  readonly #file: string;
  readonly #parser: string;
  readonly #stored: ReadonlyMap<string, Findings>;
  readonly #used = new Map<string, Findings>();

  constructor({ folder, parser }: SkillCachePlace, fabricDir: string, maxBytes: number) {
    this.#file = join(folder, sha256(fabricDir));
    this.#parser = `${parser} ${maxBytes} `;
    this.#stored = this.#read();
  }

  get(key: string): Findings | undefined {
    const parsed = this.#stored.get(key);
    if (parsed) this.set(key, parsed);
    return parsed;
  }

  set(key: string, parsed: Findings): void {
    this.#used.set(key, parsed);
  }

  /** Keeps only what was used, and writes only if some of that is new. */
  save(): void {
    if ([...this.#used.keys()].every((key) => this.#stored.has(key))) return;
    const body = JSON.stringify([...this.#used]);
    try {
      mkdirSync(dirname(this.#file), { recursive: true });
      // A reader that meets half of this finds that the checksum fails.
      writeFileSync(this.#file, `${this.#checksumOf(body)}\n${body}`);
    } catch {
      // The next load is only slower.
    }
  }

  #read(): Map<string, Findings> {
    try {
      const [checksum, body = ''] = readFileSync(this.#file, 'utf8').split('\n');
      return new Map(checksum === this.#checksumOf(body) ? (JSON.parse(body) as [string, Findings][]) : []);
    } catch {
      return new Map();
    }
  }

  #checksumOf(body: string): string {
    return sha256(this.#parser + body);
  }
}

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
