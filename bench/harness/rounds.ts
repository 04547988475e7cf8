import { assertAgree } from './agreement.ts';

export interface Sample {
  ms: number;
  /** Of a whole process only. */
  peakBytes?: number;
  result: unknown;
}

export type Contender = () => Promise<Sample>;

export interface Measurements {
  ms: number[];
  peakBytes: number[];
}

interface RoundOptions<Name extends string> {
  rounds: number;
  /** What each must give. By default, what the first contender gave first. */
  expected?: Record<Name, unknown>;
  /** For contenders of which one works on what another left behind. */
  keepOrder?: boolean;
}

/** Each contender goes once a round. The order turns about, so that none always follows the same one. */
export async function interleave<Name extends string>(
  contenders: Record<Name, Contender>,
  { rounds, expected, keepOrder = false }: RoundOptions<NoInfer<Name>>,
): Promise<Record<Name, Measurements>> {
  const names = Object.keys(contenders) as Name[];
  const measured = new Map<Name, Measurements>(names.map((name) => [name, { ms: [], peakBytes: [] }]));
  let first: Sample | undefined;
  // Round 0 is a warm-up: it is checked, and not counted.
  for (let round = 0; round <= rounds; round++) {
    for (const name of keepOrder || round % 2 === 0 ? names : names.toReversed()) {
      const sample = await contenders[name]();
      first ??= sample;
      assertAgree(name, sample.result, expected ? expected[name] : first.result);
      if (round > 0) record(sample, measured.get(name)!);
    }
  }
  return Object.fromEntries(measured) as Record<Name, Measurements>;
}

function record({ ms, peakBytes }: Sample, measurements: Measurements): void {
  measurements.ms.push(ms);
  if (peakBytes !== undefined) measurements.peakBytes.push(peakBytes);
}
