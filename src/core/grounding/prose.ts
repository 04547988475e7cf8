import { matchesOf } from './matches.ts';
import type { Span } from './references.ts';

/** Stands for a reference in prose. */
const SLOT = '\ufffc';
/** Stands for a bar that divides a table's cells. */
export const BAR = '|';
const PLAIN_BAR = '¦';

/**
 * A template as a reader would see it: entities decoded, and emphasis, escapes and invisible
 * characters gone, so that none of them can hide a number. Each reference is one `SLOT`.
 */
export interface Prose {
  text: string;
  /** For each UTF-16 unit of `text`, where it starts and ends in the template. */
  starts: number[];
  ends: number[];
  /** Where each reference is in `text`. */
  slots: number[];
}

const ENTITIES = new Map(
  Object.entries({
    ...{ amp: '&', lt: '<', gt: '>', quot: '"', nbsp: ' ', thinsp: ' ', ensp: ' ', emsp: ' ', hairsp: ' ' },
    ...{ minus: '−', ndash: '–', mdash: '—', hyphen: '-', dash: '-', plus: '+', period: '.', comma: ',' },
    ...{ percnt: '%', permil: '‰', sup2: '²', sup3: '³', alpha: 'α', dollar: '$', euro: '€', pound: '£' },
  }),
);
const INVISIBLE_ENTITY = /^(?:shy|zwn?j|lrm|rlm|NoBreak|ZeroWidthSpace|Invisible\w+|Negative\w+Space)$/;
const UNIT = new RegExp(
  [
    /\\(?<escaped>[!-/:-@[-`{-~])/,
    /&(?<entity>#\d{1,7}|#x[\da-f]{1,6}|[a-z]{2,24}\d{0,2});/,
    /(?<gap><br ?\/?>)/,
    /(?<hidden><\/?(?:[abisu]|em|strong|code|span|su[bp]|mark|small|wbr)\/?>|<!-- ?-->|~~|`|\*(?! )|(?<=\S)\*)/,
    /(?<emphasis>(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}]))/u,
    /[^]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'giu',
);
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Mn}\p{Me}\ufffc]|[^\P{Cc}\t\n]/gu;

export function readProse(template: string, references: readonly Span[] = []): Prose {
  const prose: Prose = { text: '', starts: [], ends: [], slots: [] };
  const add = (text: string, start: number, end: number): void => {
    prose.text += text;
    for (let unit = 0; unit < text.length; unit++) {
      prose.starts.push(start);
      prose.ends.push(end);
    }
  };
  let from = 0;
  for (const reference of [...references, undefined]) {
    for (const match of matchesOf(UNIT, template.slice(from, reference?.start)))
      add(visible(match), from + match.index, from + match.index + match[0].length);
    if (!reference) break;
    prose.slots.push(prose.text.length);
    add(SLOT, reference.start, reference.end);
    from = reference.end;
  }
  return prose;
}

/** Most names, such as `body_mass` and `Sepal.Length`, read just as they are written. */
const MAY_BE_RESPELT = /[^\w .,()%+-]|(?<![a-z\d])_|_(?![a-z\d])/i;

/** A name or a question, spelt as `readProse` would spell it. */
export function plainText(text: string): string {
  return MAY_BE_RESPELT.test(text) ? readProse(text).text.replaceAll(BAR, PLAIN_BAR) : text;
}

function visible(match: RegExpExecArray): string {
  const { escaped, entity, gap, hidden, emphasis } = match.groups!;
  if (escaped) return escaped === BAR ? PLAIN_BAR : escaped;
  if (entity) return simplify(decode(entity));
  if (gap) return ' ';
  return hidden || emphasis ? '' : simplify(match[0]);
}

function decode(entity: string): string {
  if (!entity.startsWith('#'))
    return ENTITIES.get(entity) ?? (INVISIBLE_ENTITY.test(entity) ? '' : `&${entity};`);
  const code = Number(entity.replace('#', '0'));
  return code <= 0x10ffff ? String.fromCodePoint(code) : '';
}

function simplify(char: string): string {
  if (char >= ' ' && char <= '~') return char;
  if (/[\t\p{Zs}]/u.test(char)) return ' ';
  return (/[\p{L}\uff01-\uff0f\ufe63]/u.test(char) ? char.normalize('NFKD') : char).replace(INVISIBLE, '');
}

const CONTEXT = 60;

/** The text just before and after a span. Bounded, so that patterns anchored to it take bounded time. */
export function around(text: string, { start, end }: Span): { before: string; after: string } {
  const before = start < CONTEXT ? `\n${text.slice(0, start)}` : text.slice(start - CONTEXT, start);
  return { before, after: text.slice(end, end + CONTEXT) };
}
