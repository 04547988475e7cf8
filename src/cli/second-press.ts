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
