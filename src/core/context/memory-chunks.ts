/** About 300 tokens of English: enough for one thought, and few enough to show several. */
const MAX_CHUNK = 1200;

/** After a paragraph, a line, a sentence, a word. */
const BREAKS = [/(?<=\n\r?\n)/, /(?<=\n)/, /(?<=[.!?] |[。！？])/, /(?<=\s)/];
const BEFORE_HEADING = /^(?=#{1,6} )/m;
const ONLY_HEADINGS = /^(?:#{1,6} .*\r?\n\s*)+$/;

/** Cuts a text at Markdown headings, then at the widest breaks that make it fit. Only white space is lost. */
export function chunksOf(text: string, most = MAX_CHUNK): string[] {
  const sections = joinWhile(text.split(BEFORE_HEADING), (section) => ONLY_HEADINGS.test(section));
  return sections
    .flatMap((section) => joinWhile(pieces(section, most, 0), (a, b) => a.length + b.length <= most))
    .map((chunk) => chunk.trim())
    .filter(Boolean);
}

function pieces(text: string, most: number, level: number): string[] {
  if (text.length <= most) return [text];
  const at = BREAKS[level];
  return at ? text.split(at).flatMap((piece) => pieces(piece, most, level + 1)) : [...text];
}

function joinWhile(parts: readonly string[], joins: (last: string, next: string) => boolean): string[] {
  const joined: string[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (last !== undefined && joins(last, part)) joined[joined.length - 1] = last + part;
    else joined.push(part);
  }
  return joined;
}
