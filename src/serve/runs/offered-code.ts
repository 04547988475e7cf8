import type { TreeTarget } from '../../core/contracts/run.ts';
import { portable, type Places } from '../../fabric/programs/open-program.ts';
import type { ResumeOptions } from '../../fabric/run-options.ts';
import type { Offer, Offers } from '../offers.ts';
import { notOffered } from './refusals.ts';

/**
 * The code that a stored workflow or document goes on with, which is only ever that of an offer.
 * `name` is what the run's request called it. A run that no server started has none.
 */
export function offeredCode(
  places: Places,
  offers: Offers | undefined,
  target: TreeTarget,
  name: string | undefined,
): ResumeOptions {
  const { origin } = target;
  const fits = ({ name: offered, program, chosen }: Offer): boolean => {
    if (!chosen) return program?.name === target.name;
    if (origin?.format !== chosen.document.format) return false;
    if (name !== undefined) return offered === name;
    const isSameEntry = !origin.source || origin.source.options.entry === chosen.entry;
    return isSameEntry && portable(places, chosen.document.file) === origin.file;
  };
  const offer = [...(offers?.values() ?? [])].find(fits);
  if (!offer) throw notOffered(name ?? target.name);
  // With no tools named, a resume would load those that the run started with.
  return offer.chosen ? { ...offer.resume, tools: offer.resume.tools ?? {} } : offer.resume;
}
