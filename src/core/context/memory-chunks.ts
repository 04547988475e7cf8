/** About 300 tokens of English: enough for one thought, and few enough to show several. */
const MAX_CHUNK = 1200;

/** After a paragraph, a line, a sentence, a word. */
const BREAKS = [/(?<=\n\r?\n)/, /(?<=\n)/, /(?<=[.!?] |[。！？])/, /(?<=\s)/];
const BEFORE_HEADING = /^(?=#{1,6} )/m;
const HEADINGS = /^(?:#{1,6} .*\r?\n\s*)+/;

/** Cuts a text at Markdown headings, then at the widest breaks that make it fit. Only white space is lost. */
export function chunksOf(text: string, most = MAX_CHUNK): string[] {
  const hasNoBody = (section: string): boolean => section.length < most && headingsOf(section) === section;
  return joinWhile(text.split(BEFORE_HEADING), hasNoBody)
    .flatMap((section) => chunksOfSection(section, most))
    .map((chunk) => chunk.trim())
    .filter(Boolean);
}

function headingsOf(section: string): string {
  return HEADINGS.exec(section)?.[0] ?? '';
}

/** A heading says nothing alone, so room is left for it in the first chunk. */
function chunksOfSection(section: string, most: number): string[] {
  const headings = headingsOf(section);
  const lead = headings.length <= most / 2 ? headings : '';
  const parts = pieces(section.slice(lead.length), most - lead.length, 0);
  return joinWhile([lead, ...parts], (a, b) => a.length + b.length <= most);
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
