import { EXIT_STATUS } from './exit-status.ts';

/** npm passes on a signal that the terminal has already sent, so one key press can arrive twice. */
const SAME_PRESS_MS = 50;

/** Gives a function to call on each signal, which says whether an earlier key press came before it. */
export function watchPresses(): () => boolean {
  let first: number | undefined;
  return () => {
    first ??= performance.now();
    return performance.now() - first > SAME_PRESS_MS;
  };
}

/** Resolves at the first signal to stop. A second one ends the process at once. */
export function signalled(): Promise<void> {
  const isSecondPress = watchPresses();
  return new Promise((resolve) => {
    const stop = (): void => {
      if (isSecondPress()) process.exit(EXIT_STATUS.cancelled);
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}
