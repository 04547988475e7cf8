import { finished, type NodeOutcome } from './outcome.ts';
import type { Execution } from './graph.ts';
import { placeAt, type Place } from './place.ts';
import { within, type Resolver, type Scope } from './scope.ts';

export type Variables = [string, NodeOutcome][];

/** `quoted` is what settled the number of iterations, if that was not computed. */
export function iteration(
  index: number,
  variables: Variables,
  { resolver, place }: Execution,
  quoted: Resolver | false,
): [Scope, Place] {
  const frame = place.frame.iteration(index);
  const position = finished(
    frame.path,
    index,
    quoted ? { basis: 'quoted', uses: new Map(quoted.used) } : { uses: new Map() },
  );
  return [within(resolver.scope, new Map([...variables, ['index', position]])), placeAt(place, frame)];
}
