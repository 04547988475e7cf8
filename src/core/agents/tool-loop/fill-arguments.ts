import type { Basis } from '../../contracts/answer.ts';
import { errorFrom, FabricError } from '../../errors/fabric-error.ts';
import { groundAnswer } from '../../grounding/ground.ts';
import { findReferences, type Reference } from '../../grounding/references.ts';
import { substitute } from '../../plan/references.ts';
import { finished, type Finished } from '../../runtime/outcome.ts';
import { Resolver } from '../../runtime/scope.ts';
import type { Json, JsonObject } from '../../values/json.ts';
import { parseKeyPath } from '../../values/key-path.ts';
import type { Sources } from '../answers/citable.ts';

/** What a model has been shown, which is all that its calls may refer to. */
export interface Shown {
  earlier: ReadonlyMap<string, Finished>;
  /** Those results as an answer cites them, with the facts and passages of the context. */
  sources(): Readonly<Sources>;
}

/** A call's arguments with their references filled in, and whose results those are. A bad one is thrown. */
export function fillArguments(
  written: JsonObject,
  shown: Shown,
): { args: JsonObject; uses: Map<string, Basis> } {
  let filler: Filler | undefined;
  const args = substitute(written, (text) =>
    text.includes('{{') ? (filler ??= new Filler(shown)).fill(text) : undefined,
  );
  return { args, uses: filler?.resolver.used ?? new Map<string, Basis>() };
}

class Filler {
  readonly resolver: Resolver;
  readonly #sources: Readonly<Sources>;
  readonly #nodes: Map<string, Finished>;

  constructor(shown: Shown) {
    this.#sources = shown.sources();
    this.#nodes = new Map(shown.earlier);
    for (const [id, { path, result, basis }] of Object.entries(this.#sources))
      if (!this.#nodes.has(id)) this.#nodes.set(id, finished(path, result, { basis }));
    this.resolver = new Resolver({ inputs: {}, nodes: this.#nodes });
  }

  /** Braces that name nothing that was shown are only text. */
  fill(text: string): Json {
    let filled = '';
    let done = 0;
    for (const reference of findReferences(text)) {
      const id = parseKeyPath(reference.target)?.[0];
      if (id === undefined || !this.#nodes.has(String(id))) continue;
      const source = text.slice(reference.start, reference.end);
      const value = this.#valueOf(reference, source);
      if (source === text.trim()) return value;
      filled +=
        text.slice(done, reference.start) + (typeof value === 'string' ? value : JSON.stringify(value));
      done = reference.end;
    }
    return filled + text.slice(done);
  }

  /** Exact unless a format is asked for, since an id or an amount would not survive an answer's rounding. */
  #valueOf({ target, format, closed }: Reference, source: string): Json {
    if (!closed)
      throw FabricError.of('params', { type: 'unknown_reference', msg: `${source} lacks its closing "}}".` });
    const value = this.resolver.resolve<Json>(`{{${target}}}`);
    if (!format) return value;
    const evidence = { sources: this.#sources, quotable: [], columns: [], names: [] };
    const { answer, problems } = groundAnswer(source, evidence);
    if (problems.length > 0) throw errorFrom('params', problems, 'The arguments are not valid.');
    return answer.text;
  }
}
