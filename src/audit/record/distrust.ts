import { damaged } from '../../adapters/store/blobs.ts';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';

/**
 * Runs a reader of stored runs. Anyone can build a chain over entries that contradict each other, and only
 * a replay would find that out, so whatever a reader trips over is put down to the record.
 */
export function distrusting<T>(records: readonly { file: string }[], read: () => T): T {
  try {
    return read();
  } catch (cause) {
    if (FabricError.is(cause)) throw cause;
    const { message, details } = damaged(
      `The record's entries do not fit together: ${messageOf(cause)}.`,
      records.length === 1 ? { file: records[0]!.file } : {},
      'Check it with `heddle verify`. If that passes, please report this as a bug.',
    );
    throw new FabricError('journal', message, details, { cause });
  }
}
