import { printError } from './output/streams.ts';

/** The run that this process is working on, for whatever must end the process at once. */
export const runInFlight: { id?: string | undefined; stopProgress?: (() => void) | undefined } = {};

export function sayHowToResume(runId: string): void {
  printError(`To go on from here: heddle resume ${runId}`);
}
