import { FabricError } from '../core/errors/fabric-error.ts';
import type { Json } from '../core/values/json.ts';
import type { Format } from './format.ts';

/** By the name that a run's record gives. Each loads on first use. */
const FORMATS = {
  promptpack: async (): Promise<Format> => (await import('./promptpack/format.ts')).promptPack,
  'org-chart': async (): Promise<Format> => (await import('./org-chart/format.ts')).orgChart,
};

export type FormatName = keyof typeof FORMATS;

export async function formatNamed(name: string): Promise<Format> {
  if (Object.hasOwn(FORMATS, name)) return FORMATS[name as FormatName]();
  throw FabricError.of('journal', {
    type: 'unknown_format',
    msg: `The run is of the format ${JSON.stringify(name)}, which this Heddle does not read.`,
    hint: 'Use the Heddle that made the run.',
  });
}

export async function recognise(value: Json): Promise<FormatName | undefined> {
  for (const name of Object.keys(FORMATS) as FormatName[]) {
    if ((await formatNamed(name)).recognises(value)) return name;
  }
  return undefined;
}
