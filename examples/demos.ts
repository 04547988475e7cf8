import context from './context/scripted.ts';
import type { Demo } from './demo.ts';
import patterns from './patterns/scripted.ts';
import workflows from './workflows/scripted.ts';

/** Each example's demo, by its file's path without the extension. */
export const demos = new Map<string, Demo>(
  Object.entries({ workflows, patterns, context }).flatMap(([folder, named]) =>
    Object.entries(named).map(([name, demo]) => [`${folder}/${name}`, demo] as const),
  ),
);
