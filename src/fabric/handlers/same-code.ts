import type { EffectEntry } from '../../adapters/store/journal-format.ts';
import { refOf } from '../../core/contracts/artifact.ts';
import { parseMcpName } from '../../core/contracts/mcp.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import type { Effect, EffectPort, RequestOf, ValueOf } from '../../core/runtime/effects.ts';
import { firstDifference, isList, mapValues, own, valueAt, type Json } from '../../core/values/json.ts';
import { formatKeyPath } from '../../core/values/key-path.ts';
import { compute } from './compute.ts';
import { load, readerOf } from './load.ts';
import { outcomeOf, type Workshop } from './workshop.ts';

const NAME_THE_FABRIC = 'Resume in the fabric that started it, or name that with --fabric.';

type Made = ValueOf<'load'> | ValueOf<'compute'>;

/** Does again each recorded step whose code has changed, and throws if one now gives another result. */
export async function checkChangedCode(workshop: Workshop, entries: Iterable<EffectEntry>): Promise<void> {
  const { code } = workshop;
  for (const entry of entries) {
    if ((entry.kind !== 'load' && entry.kind !== 'compute') || 'error' in entry.outcome) continue;
    const recorded = entry.outcome.value;
    if (!recorded.code) continue;
    const subject =
      entry.kind === 'load' ? `the reader of ${entry.request.file}` : `"${entry.request.component}"`;
    const installed = await outcomeOf(async () =>
      entry.kind === 'load'
        ? readerOf(code, entry.request).identity()
        : (await code.component(entry.request.component)).identity,
    );
    if ('error' in installed) throw missingCode(subject, entry.path);
    if (installed.value.hash === recorded.code.hash) continue;

    const fresh = await outcomeOf<Made>(() =>
      entry.kind === 'load' ? load(workshop, entry.request) : compute(workshop, entry.request, entry.path),
    );
    const how = 'error' in fresh ? `fails (${fresh.error.message})` : describeChange(recorded, fresh.value);
    if (!how) continue;
    throw FabricError.of('usage', {
      loc: [entry.path],
      type: 'code_changed',
      msg: `The code of ${subject} has changed since the run started, and now ${how}.`,
      hint: 'Resume with the earlier code, or start a new run.',
    });
  }
}

function describeChange(recorded: Made, fresh: Made): string | undefined {
  const substance = (made: Made): object =>
    'handle' in made
      ? { value: refOf(made.handle) }
      : { result: { ...made.result, warnings: null }, outputs: mapValues(made.outputs, refOf) };
  const keys = firstDifference(substance(recorded), substance(fresh));
  return keys && `gives another ${formatKeyPath(keys)}`;
}

/** Stops short of work whose code is absent. As a failed step, it would end the run for good. */
export function requiringCode(
  live: EffectPort,
  { spec, code, program }: Workshop,
  installed: object,
  servers: object = {},
): EffectPort {
  const isAbsent = (name: string): boolean =>
    own(spec.skills, name)?.runtime === 'code' && !Object.hasOwn(installed, name);
  const absentFor = ({ kind, request }: Effect): string | undefined => {
    if (kind === 'function') {
      const { name, remote } = request as RequestOf<'function'>;
      return remote || own(code.functions, name) ? undefined : name;
    }
    if (kind === 'evaluate') {
      const { call } = request as RequestOf<'evaluate'>;
      return own(program.functions, call) ? undefined : call;
    }
    if (kind === 'tool') {
      const { name } = request as RequestOf<'tool'>;
      const isDeclared = Object.hasOwn(servers, parseMcpName(name)?.server ?? '');
      return isDeclared || own(program.tools, name) ? undefined : name;
    }
    const steps =
      kind === 'check' ? valueAt((request as RequestOf<'check'>).plan, ['steps']) : [request as Json];
    return isList(steps)
      ? steps.map((step) => String(valueAt(step, ['component']))).find(isAbsent)
      : undefined;
  };
  return {
    perform(effect, interrupts) {
      const absent = absentFor(effect);
      return absent
        ? Promise.reject(missingCode(`"${absent}"`, effect.path))
        : live.perform(effect, interrupts);
    },
  };
}

function missingCode(subject: string, path: string): FabricError {
  const msg = `The run needs the code of ${subject}, which cannot be loaded here.`;
  return FabricError.of('usage', { loc: [path], type: 'missing_code', msg, hint: NAME_THE_FABRIC });
}
