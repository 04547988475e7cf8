import type { CodeRegistry } from '../../adapters/code/registry.ts';
import type { EffectEntry } from '../../adapters/store/journal-format.ts';
import type { ArtifactRef } from '../../core/contracts/artifact.ts';
import { Artifacts } from '../../fabric/handlers/artifacts.ts';
import { NO_PROGRAM } from '../../fabric/handlers/program-code.ts';
import { expectArtifacts } from '../../fabric/handlers/restore.ts';
import type { Workshop } from '../../fabric/handlers/workshop.ts';
import type { RunRecord } from '../../adapters/store/run-record.ts';

/** The recorded spec and blobs with the auditor's own code. It takes nothing else from the journal. */
export function emptyWorkshop({ spec, blobs }: RunRecord, code: CodeRegistry): Workshop {
  return { spec, code, program: NO_PROGRAM, blobs, artifacts: new Artifacts(code.types, blobs) };
}

/** A workshop whose `artifacts.get` makes any of the run's artifacts again. */
export function workshopFor(record: RunRecord, code: CodeRegistry): Workshop {
  const workshop = emptyWorkshop(record, code);
  expectArtifacts(workshop, inOrderOfMaking(record.journal.effects.values()));
  return workshop;
}

/** Leaves out a step that takes what nothing before it made, since a forged one could wait for itself. */
function* inOrderOfMaking(entries: Iterable<EffectEntry>): Iterable<EffectEntry> {
  const made = new Set<string>();
  const hashesOf = (refs: ArtifactRef[]): string[] => refs.flatMap((ref) => ('hash' in ref ? ref.hash : []));
  for (const entry of entries) {
    let outputs: ArtifactRef[] = [];
    if (entry.kind === 'load' && 'value' in entry.outcome) outputs = [entry.outcome.value.handle];
    if (entry.kind === 'read' && 'value' in entry.outcome) outputs = [entry.outcome.value];
    if (entry.kind === 'compute' && 'value' in entry.outcome) {
      if (!hashesOf(Object.values(entry.request.inputs)).every((hash) => made.has(hash))) continue;
      outputs = Object.values(entry.outcome.value.outputs);
    }
    for (const hash of hashesOf(outputs)) made.add(hash);
    yield entry;
  }
}
