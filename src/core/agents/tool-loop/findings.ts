import type { Evidence } from '../../contracts/answer.ts';
import { describeEvidence } from '../../grounding/describe.ts';
import type { Finished, Value } from '../../runtime/outcome.ts';
import type { Place } from '../../runtime/place.ts';
import { mapValues, own } from '../../values/json.ts';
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
  ) {}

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
    // What was said is shown with its references, and needs no second showing without them.
    const { [id]: source, ...behind } = sources;
    const itself = outcome.answer && !hasFields(outcome) ? {} : withoutRawRows({ [id]: source! });
    return sections(
      ...said,
      this.#describe(id, { ...itself, ...behind }),
      this.#describeOutputs(id, outcome),
      this.#guidance(outcome.component ?? ''),
    );
  }

  #describe(id: string, sources: Sources): string {
    const shown = Object.entries(sources);
    if (shown.length === 0) return '';
    const { result } = shown[0]![1];
    // A listing shortens texts to make room for others, and here there are no others.
    if (shown.length === 1 && shown[0]![0] === id && typeof result === 'string')
      return `${id}.result = ${clip(JSON.stringify(result), this.room)}`;
    const evidence: Evidence = {
      sources: mapValues(sources, (source, name) =>
        name === id && source.basis === 'quoted' ? { ...source, params: {} } : source,
      ),
      quotable: [],
      columns: [],
      names: [],
    };
    return describeEvidence(evidence, this.room);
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
