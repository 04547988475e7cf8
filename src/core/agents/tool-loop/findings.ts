import type { Source } from '../../contracts/answer.ts';
import { describeEvidence } from '../../grounding/describe.ts';
import type { Finished, Value } from '../../runtime/outcome.ts';
import type { Place } from '../../runtime/place.ts';
import { own } from '../../values/json.ts';
import { citableOf, holdsRawRows, withoutRawRows, type Sources } from '../answers/citable.ts';
import { templateOf } from '../answers/compose.ts';
import { describeHandle } from '../prompts/inputs.ts';
import { clip, sections } from '../prompts/layout.ts';

/** The results that a model has been shown in one task, which it may cite and build on. */
export class Findings {
  readonly outcomes = new Map<string, Finished>();
  readonly sources: Sources = {};
  readonly #guided = new Set<string>();

  constructor(
    private readonly place: Place,
    /** The characters that one result may take. */
    private readonly room: number,
    private readonly given: Readonly<Sources> = {},
  ) {}

  /** Whether an id is in use, here or by what the model could cite from the start. */
  holds(id: string): boolean {
    return this.outcomes.has(id) || Object.hasOwn(this.given, id);
  }

  /** The ids that `text` may mention. It cannot without their numbers, and a long task has many. */
  idsFor(text: string): string[] {
    const numbers = new Set(text.match(/\d+/g));
    return [...this.outcomes.keys()].filter((id) =>
      (id.match(/\d+/g) ?? []).every((one) => numbers.has(one)),
    );
  }

  /** The artifacts that the results hold. */
  get values(): Value[] {
    return [...this.outcomes.values()].flatMap(({ outputs }) => Object.values(outputs));
  }

  /** Takes a result in, and says what the model is told of it. */
  async add(id: string, outcome: Finished): Promise<string> {
    const { sources, answers } = await citableOf(this.place, id, outcome);
    this.outcomes.set(id, outcome);
    Object.assign(this.sources, sources);
    const said = answers.map(
      ([name, answer]) => `${name} said:\n${clip(templateOf(answer, sources), this.room / answers.length)}`,
    );
    // A text is shown once, with its references.
    const { [id]: source, ...behind } = sources;
    const isShown = outcome.answer && !hasFields(outcome);
    return sections(
      ...said,
      isShown ? '' : this.#describeResult(id, source!, outcome),
      Object.keys(behind).length > 0 ? this.#list(behind) : '',
      this.#describeOutputs(id, outcome),
      this.#guidance(outcome.component ?? ''),
    );
  }

  /** A listing rounds numbers and shortens texts, which a function's ids and documents would not survive. */
  #describeResult(id: string, source: Source, { component, result }: Finished): string {
    if (component) return this.#list(withoutRawRows({ [id]: source }));
    const json = JSON.stringify(result);
    if (json.length <= this.room || typeof result === 'string')
      return `${id}.result = ${clip(json, this.room)}`;
    return this.#list({ [id]: { ...source, params: {}, views: {} } });
  }

  #list(sources: Sources): string {
    return describeEvidence({ sources, quotable: [], columns: [], names: [] }, this.room);
  }

  /** Raw rows can be passed on and shown to the reader, but the model learns only their profile. */
  #describeOutputs(id: string, { outputs }: Finished): string {
    const { sample_rows: sampleRows } = this.place.run.spec.llm;
    const lines = Object.entries(outputs).map(([port, { handle }]) => {
      const name = `${id}.${port}`;
      const view = own(this.sources[id]!.views, port);
      if (view?.kind !== 'table' || !holdsRawRows(view)) return `Output ${name}: ${handle.type}`;
      return [
        `Output ${name}: ${describeHandle(handle, '', this.room / 2)}`,
        sampleRows > 0 &&
          `  First rows: ${clip(JSON.stringify(view.rows.slice(0, sampleRows)), this.room / 2)}`,
        `  To show the reader its rows, write {{${name} | table}}.`,
      ]
        .filter(Boolean)
        .join('\n');
    });
    return lines.join('\n');
  }

  #guidance(component: string): string {
    const guidance = own(this.place.run.spec.skills, component)?.guidance.interpreter;
    if (!guidance || this.#guided.has(component)) return '';
    this.#guided.add(component);
    return `How to read it:\n${guidance}`;
  }
}

/** Whether a reply is an object of the writer's own, and not only the wrapping of an agent's answer. */
function hasFields({ result }: Finished): boolean {
  return (
    typeof result === 'object' &&
    result !== null &&
    !('step_results' in result) &&
    Object.keys(result).join() !== 'text'
  );
}
