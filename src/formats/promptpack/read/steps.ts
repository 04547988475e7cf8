import type { ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { mustName, type Names, type Place } from './place.ts';
import { IDENTIFIER } from './shape-parts.ts';

export function kindOf(step: Place): string | undefined {
  return step.at('kind').text;
}

function withBranches(step: Place): Place[] {
  return [step, ...(kindOf(step) === 'parallel' ? step.at('branches').items().flatMap(withBranches) : [])];
}

/** The steps of one composition, and which of them may refer to which. */
export class Steps {
  readonly top: readonly Place[];
  /** With the branches of parallel steps. */
  readonly all: readonly Place[];
  readonly ids: Names;
  private readonly holders: ReadonlyMap<Place, number>;

  constructor(composition: Place) {
    this.top = composition.at('steps').items();
    this.holders = new Map(
      this.top.flatMap((top, index) => withBranches(top).map((step) => [step, index] as const)),
    );
    this.all = [...this.holders.keys()];
    const ids = this.all.map((step) => step.at('id').text ?? '');
    this.ids = ids.length > 0 && ids.every((id) => IDENTIFIER.test(id)) ? ids : undefined;
  }

  named(id: string | undefined): Place | undefined {
    return id === undefined ? undefined : this.all[this.ids?.indexOf(id) ?? -1];
  }

  *mustPrecede(place: Place, id: string | undefined, later: Place): Iterable<ErrorDetail> {
    const earlier = this.named(id);
    if (!earlier || this.holders.get(earlier)! < this.holders.get(later)!) return;
    const msg = `The step ${JSON.stringify(id)} has not run when ${JSON.stringify(later.at('id').text)} starts.`;
    yield place.finding('step_order', msg, 'Steps run in the order in which they are listed.');
  }

  *mustGiveOutput(place: Place, id = place.text): Iterable<ErrorDetail> {
    yield* mustName(place, 'step', this.ids, id);
    const step = this.named(id);
    if (!step) return;
    const holder = this.top[this.holders.get(step)!]!;
    if (holder !== step) {
      const merged = `${holder.at('id').text}.output.${holder.at('reduce', 'into').text ?? '…'}`;
      const msg = `${JSON.stringify(id)} is part of a "parallel" step, and has no output of its own.`;
      yield place.finding('no_output', msg, `Read \${${merged}}.`);
    } else if (kindOf(step) === 'branch') {
      yield place.finding('no_output', `${JSON.stringify(id)} is a "branch" step, which has no output.`);
    }
  }
}
