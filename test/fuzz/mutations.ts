import fc from 'fast-check';
import { leaves, valueAt } from '../../src/core/values/json.ts';

const anywhere = fc.noBias(fc.nat());
const oneOf = (choices) => fc.noBias(fc.constantFrom(...choices));
const few = (edit) => fc.array(edit, { minLength: 1, maxLength: 3 });
const inTurn = (apply) => (edits) => (start) => edits.reduce(apply, start);

/** Mutations are functions, so this lets a failure show the edits that one makes. */
const shown = (make) => (edits) =>
  Object.assign(make(edits), { [fc.toStringMethod]: () => fc.stringify(edits) });

const ODD_TEXTS = [
  '',
  ' ',
  '\n',
  '\r',
  '\0',
  '\\',
  '"',
  "'",
  '\u00a0',
  '\u2028',
  '\ufeff',
  '\ud83d',
  '😀',
  'é',
];
const ODD_WORDS = ['__proto__', 'constructor', 'null', '-1', '1e999', '9'.repeat(25)];

/** Cuts, repeats and moves parts of a text, and puts in `tokens` of its grammar. */
export function textMutation(tokens) {
  const edit = fc.record({
    how: oneOf(['insert', 'insert', 'replace', 'cut', 'repeat', 'copy', 'end']),
    at: anywhere,
    from: anywhere,
    length: fc.nat(12),
    token: fc.oneof({ weight: 3, arbitrary: oneOf(tokens) }, oneOf([...ODD_TEXTS, ...ODD_WORDS])),
  });
  return few(edit).map(shown(inTurn(editText)));
}

function editText(text, { how, at, from, length, token }) {
  const [start, source] = [at % (text.length + 1), from % (text.length + 1)];
  const [before, part, after] = [
    text.slice(0, start),
    text.slice(start, start + length),
    text.slice(start + length),
  ];
  const middle = {
    insert: token + part,
    replace: token,
    cut: '',
    repeat: part.repeat(3),
    copy: text.slice(source, source + 4 * length) + part,
  };
  return how === 'end' ? before : before + middle[how] + after;
}

/** Overwrites bytes with the values at which lengths and flags go wrong. */
export const byteMutation = few(fc.tuple(anywhere, oneOf([0, 1, 2, 0x15, 0x40, 0x7f, 0x80, 0xfe, 0xff]))).map(
  shown((edits) => (bytes) => {
    const changed = Buffer.from(bytes);
    for (const [at, byte] of edits) changed[at % changed.length] = byte;
    return changed;
  }),
);

const JUNK = [
  null,
  true,
  0,
  -1,
  0.5,
  1e9,
  1e300,
  '',
  'x',
  '__proto__',
  'constructor',
  '../..',
  '{{',
  [],
  {},
  [[]],
  [null],
  { x: null },
];

/** Replaces, drops, repeats or renames one part of a JSON value, or puts another of its parts there. */
export function jsonMutation(values = []) {
  const edit = fc.record({
    how: oneOf(['replace', 'replace', 'drop', 'graft', 'repeat', 'rename']),
    at: anywhere,
    from: anywhere,
    value: oneOf([...JUNK, ...values]),
  });
  return few(edit).map(shown((edits) => (root) => edits.reduce(editJson, structuredClone(root))));
}

function editJson(root, { how, at, from, value }) {
  const places = [...leaves(root)].map(([keys]) => keys).filter((keys) => keys.length > 0);
  if (places.length === 0) return root;
  // Most often a leaf, and now and then something that holds it.
  const pick = (n) => {
    const keys = places[n % places.length];
    return keys.slice(0, Math.max(1, keys.length - [0, 0, 0, 1, 1, 2][(n >> 16) % 6]));
  };
  const keys = pick(at);
  const [parent, key] = [valueAt(root, keys.slice(0, -1)), keys.at(-1)];
  const set = (name, item) =>
    Object.defineProperty(parent, name, {
      value: structuredClone(item),
      enumerable: true,
      writable: true,
      configurable: true,
    });
  if (how === 'replace') set(key, value);
  else if (how === 'graft') set(key, valueAt(root, pick(from)));
  else if (Array.isArray(parent))
    parent.splice(key, how === 'drop' ? 1 : 0, ...(how === 'drop' ? [] : [structuredClone(parent[key])]));
  else {
    const item = parent[key];
    if (how !== 'repeat') Reflect.deleteProperty(parent, key);
    if (how !== 'drop') set(String(value), item);
  }
  return root;
}

/** Texts made of `pieces`. */
export const textOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((all) => all.join(''));
