import { BaseSequencer } from 'vitest/node';

const SLOW = /\/(docs|packaging|crash)\.test\.ts$/;

/** Starts the slowest files first, so that none is left to run alone at the end. */
export class SlowFirst extends BaseSequencer {
  async sort(files) {
    const isSlow = ({ moduleId }) => Number(SLOW.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isSlow(b) - isSlow(a));
  }
}
