import type { Evidence } from '../contracts/answer.ts';
import { fill, type Piece } from './fill.ts';
import { parseFormat, type Format } from './formats.ts';
import { findSentences, type Sentence } from './layout.ts';
import { findNumerals } from './numerals.ts';
import { plainText, readProse, type Prose } from './prose.ts';
import { citedName, findReferences, type Reference, type Span } from './references.ts';
import { resolve, type Target } from './resolve.ts';
import { vocabularyOf, type Vocabulary } from './vocabulary.ts';
import { NameIndex, wordsOf, type Mention } from './words.ts';

/** A problem, placed in the prose. */
export interface Fault extends Span {
  type: 'ungrounded_number' | 'unknown_reference' | 'misattributed_number' | 'bad_format';
  msg: string;
  hint?: string | undefined;
}

/** A reference that resolved, placed in the prose. */
export interface Slot extends Span {
  reference: Reference;
  target: Target;
  format: Format;
  pieces: Piece[];
}

/** A name that code wrote, placed in the prose. No check reads it. */
export interface NameSlot extends Span {
  reference: Reference;
  name: string;
}

/** `code` is a component's `answer` function. Whatever a person or a model typed is `prose`. */
export type Author = 'code' | 'prose';

/** A template, read once for all the checks. */
export interface Draft {
  template: string;
  evidence: Evidence;
  vocabulary: Vocabulary;
  prose: Prose;
  slots: Slot[];
  nameSlots: NameSlot[];
  /** The references that did not resolve. */
  faults: Fault[];
  sentences: Sentence[];
  /** Marks each unit of the prose that belongs to a name in the evidence. */
  inName: Uint8Array;
}

export function readDraft(template: string, evidence: Evidence, author: Author): Draft {
  const references = findReferences(template);
  const prose = readProse(template, references);
  // Names matter only in telling what a number is or belongs to, and a long task has many.
  const hasNumbers = references.length > 0 || findNumerals(prose.text).length > 0;
  const vocabulary = hasNumbers ? vocabularyOf(evidence) : { names: new NameIndex(), factors: [] };
  const read = references.map((reference, index): Slot | NameSlot | Fault => {
    const start = prose.slots[index]!;
    const name = author === 'code' ? citedName(reference) : undefined;
    return name === undefined
      ? readSlot(reference, start, evidence)
      : { start, end: start + 1, reference, name };
  });
  const inName = new Uint8Array(prose.text.length);
  for (const mention of vocabulary.names.find(wordsOf(prose.text))) {
    for (const name of mention.names) {
      const span = spanOfName(prose.text, mention, plainText(name));
      if (span) inName.fill(1, span.start, span.end);
    }
  }
  return {
    template,
    evidence,
    vocabulary,
    prose,
    slots: read.filter((item) => 'target' in item),
    nameSlots: read.filter((item) => 'name' in item),
    faults: [...read.filter((item) => 'msg' in item), ...singleBraces(prose.text, evidence)],
    sentences: findSentences(prose.text, inName),
    inName,
  };
}

/** Where a name stands letter for letter, its punctuation included, if it does. */
export function exactSpan(text: string, mention: Span, spelling: string): Span | undefined {
  const start = mention.start - (wordsOf(spelling)[0]?.start ?? 0);
  return start >= 0 && text.startsWith(spelling, start) ? { start, end: start + spelling.length } : undefined;
}

/** A name of one word, such as `65+`, differs from a number only by its punctuation. */
function spanOfName(text: string, mention: Mention, spelling: string): Span | undefined {
  return exactSpan(text, mention, spelling) ?? (mention.to - mention.from > 1 ? mention : undefined);
}

function readSlot(reference: Reference, start: number, evidence: Evidence): Slot | Fault {
  const span = { start, end: start + 1 };
  if (!reference.closed)
    return {
      ...span,
      type: 'unknown_reference',
      msg: 'This reference is not closed.',
      hint: 'End it with }}.',
    };
  const target = resolve(reference.target, evidence);
  if ('msg' in target) return { ...span, type: 'unknown_reference', ...target };
  const format = parseFormat(reference.format);
  if ('msg' in format) return { ...span, type: 'bad_format', ...format };
  const pieces = fill(target, format, reference.target);
  if ('msg' in pieces) return { ...span, type: 'bad_format', ...pieces };
  return { ...span, reference, target, format, pieces };
}

function* singleBraces(text: string, evidence: Evidence): Iterable<Fault> {
  for (const { 0: whole, 1: target = '', index } of text.matchAll(
    /(?<!\{)\{ ?([^{}|\s]+\.[^{}|\s]+)[^{}\n]{0,30}\}/g,
  )) {
    if ('msg' in resolve(target, evidence)) continue;
    const fault = { msg: 'A reference needs double braces.', hint: `Write {${whole}}.` };
    yield { start: index, end: index + whole.length, type: 'unknown_reference', ...fault };
  }
}

/** Whether a slot shows a quantity, as opposed to a name, a text or a table. */
export function isNumberSlot({ target, format }: Slot): boolean {
  return typeof target.value === 'number' && !format.names.has('label');
}
