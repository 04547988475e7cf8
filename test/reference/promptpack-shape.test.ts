import fc from 'fast-check';
import { expect, it } from 'vitest';
import { checkShape } from '../../src/formats/promptpack/read/check-shape.ts';
import { readPack } from '../../src/formats/promptpack/read/read-pack.ts';
import { EXAMPLES, meetsSchema } from './promptpack-examples.ts';

const VALUES = [
  null,
  true,
  0,
  -1,
  1,
  1.5,
  3,
  101,
  '',
  'x',
  'Two Words',
  '9-',
  'composition',
  'tool',
  [],
  ['x'],
  [{}],
  {},
  { x: 1 },
];
const KEYS = ['stray', 'constructor', 'description', 'type', 'name', 'enabled', 'path', 'version', 'tools'];

function* slots(value, path = []) {
  if (typeof value !== 'object' || value === null) return;
  for (const key of Object.keys(value)) yield* [[...path, key], ...slots(value[key], [...path, key])];
}

/** One place of each kind in each pack, so that rare sections are changed as often as common ones. */
const KINDS = new Map();
for (const { value } of EXAMPLES.filter(({ valid }) => valid)) {
  for (const path of slots(value)) {
    const kind = path
      .join('/')
      .replace(/\b(prompts|tools|states|members|properties|fragments|on_event|artifacts)\/[^/]+|\d+/g, '$1*');
    KINDS.set(kind, [...(KINDS.get(kind) ?? []), { value, path }]);
  }
}

const mutants = fc
  .tuple(
    fc.constantFrom(...KINDS.values()),
    fc.nat(),
    fc.constantFrom('set', 'set', 'remove', 'add'),
    fc.constantFrom(...VALUES),
    fc.constantFrom(...KEYS),
  )
  .map(([places, pick, change, replacement, key]) => {
    const { value, path } = places[pick % places.length];
    const pack = structuredClone(value);
    const parent = path.slice(0, -1).reduce((part, step) => part[step], pack);
    if (change !== 'remove')
      parent[change === 'add' && !Array.isArray(parent) ? key : path.at(-1)] = replacement;
    else if (Array.isArray(parent)) parent.splice(path.at(-1), 1);
    else Reflect.deleteProperty(parent, path.at(-1));
    return {
      pack,
      toString: () => `${pack.id}: ${change} ${path.join('.')} ${key} ${JSON.stringify(replacement)}`,
    };
  });

const isSpacedToolName = ({ instancePath, keyword }, pack) => {
  const tool = /^\/tools\/([^/]+)\/name$/.exec(instancePath)?.[1];
  return keyword === 'pattern' && tool !== undefined && pack.tools[tool].name === 'Two Words';
};

/** The schema asks a pack's own media type to match exactly one of five forms that overlap, so it refuses `{}`. */
const isOverlappingMedia = ({ instancePath, params }) =>
  /\/media\/[^/]+$/.test(instancePath) && params.passingSchemas;

function shouldLoad(pack) {
  if (meetsSchema(pack)) return true;
  const excused = meetsSchema.errors.filter(
    (error) => isSpacedToolName(error, pack) || isOverlappingMedia(error),
  );
  return meetsSchema.errors.every((error) =>
    excused.some(({ instancePath }) => instancePath === error.instancePath),
  );
}

it('agrees with the published schema on the shape of changed packs, and never crashes', () => {
  const verdicts = { true: 0, false: 0 };
  fc.assert(
    fc.property(mutants, ({ pack }) => {
      const valid = shouldLoad(pack);
      verdicts[valid]++;
      expect(checkShape(pack).problems.length === 0).toBe(valid);
      const read = readPack(pack);
      expect(read.pack === undefined).toBe(read.problems.length > 0);
      for (const { msg, loc } of read.problems) expect(msg && loc.length).toBeTruthy();
    }),
    { seed: 8, numRuns: 1000, endOnFailure: true },
  );
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(200);
});
