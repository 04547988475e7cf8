import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { DEFAULT_LIMITS } from '../../core/contracts/settings.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { parseFrontmatter, type SpecFile } from './frontmatter.ts';
import { parseAgent, type ParsedAgent } from './parse-agent.ts';
import { parseFabric, type ParsedFabric } from './parse-fabric.ts';
import { parseSkill, type ParsedSkill } from './parse-skill.ts';
import { readSpecText, type Findings } from './spec-text.ts';

/** Faultless files as they parse, keyed by a hash of all that parsing depends on, so never stale. */
export type ParseCache = Map<string, Findings>;

/** Takes what is newly parsed. */
interface Keeper {
  get(key: string): Findings | undefined;
  set(key: string, parsed: Findings): void;
}

export const CACHE_FILE = 'specs.json';

/** The build writes the cache beside the built-in files. Without one, they are parsed. */
export function readParseCache(builtInDir: string): ParseCache {
  try {
    return new Map(JSON.parse(readFileSync(join(builtInDir, CACHE_FILE), 'utf8')) as [string, Findings][]);
  } catch {
    return new Map();
  }
}

/** Reads one file at a time. A file that cannot be read gives problems, never an exception. */
export class SpecReader {
  readonly #cache: ParseCache;
  readonly #maxBytes: number;
  readonly #skills: Keeper;

  constructor(cache: ParseCache, maxBytes = DEFAULT_LIMITS.spec_bytes, skills: Keeper = cache) {
    this.#cache = cache;
    this.#maxBytes = maxBytes;
    this.#skills = skills;
  }

  fabric(file: string): ParsedFabric {
    return this.#read(file, ['fabric'], ({ data }) => parseFabric(data));
  }

  agent(file: string): ParsedAgent {
    const folder = basename(dirname(file));
    return this.#read(file, ['agent', folder], (source) => parseAgent(source, folder));
  }

  skill(file: string, domain: string): ParsedSkill {
    const folder = basename(dirname(file));
    const parse = (source: SpecFile): ParsedSkill => parseSkill(source, { folder, domain });
    return this.#read(file, ['skill', folder, domain], parse, this.#skills);
  }

  /** A file that is all guidance. */
  text(file: string): Findings & { text?: string } {
    return reporting(() => ({ text: readSpecText(file, this.#maxBytes), problems: [], warnings: [] }));
  }

  #read(
    file: string,
    place: string[],
    parse: (source: SpecFile) => Findings,
    keeper: Keeper = this.#cache,
  ): Findings {
    return reporting(() => {
      const text = readSpecText(file, this.#maxBytes);
      const key = createHash('sha256').update(JSON.stringify(place)).update(text).digest('hex');
      const cached = this.#cache.get(key) ?? keeper.get(key);
      if (cached) return cached;
      const source = parseFrontmatter(file, text, this.#maxBytes);
      const parsed = parse(source);
      const problems = parsed.problems.map(source.locate).sort((a, b) => a.line! - b.line!);
      const warnings = [...source.warnings, ...parsed.warnings.map(source.locate)];
      if (problems.length + warnings.length === 0) keeper.set(key, parsed);
      return { ...parsed, problems, warnings };
    });
  }
}

function reporting<T extends Findings>(read: () => T): T | Findings {
  try {
    return read();
  } catch (error) {
    if (!FabricError.is(error)) throw error;
    return { problems: error.details, warnings: [] };
  }
}
