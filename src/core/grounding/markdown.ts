// Only what Markdown would act on, so that `body_mass_g` and `<5` read as they are.
const MARKUP =
  /[*`~]|\\(?![\p{L}\p{N}])|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|\](?=[(:])|<(?=[a-zA-Z/!?])|&(?=#?\w+;)/gu;
const BLOCK_MARK = /^(?:>|#(?=#* )|[-+](?= |--)|\|)/;
const CONTROLS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Drops the characters that can make a terminal or a browser erase or reorder digits. */
export function withoutControls(text: string): string {
  return text.replace(CONTROLS, '');
}

/** Text on one line, which Markdown shows as it is. */
export function escapeMarkdown(text: string): string {
  return withoutControls(text.replace(/\s+/g, ' ')).trim().replace(MARKUP, '\\$&');
}

export function escapeCell(escaped: string): string {
  return escaped.replaceAll('|', '\\|');
}

export function escapeLineStart(escaped: string): string {
  return escaped.replace(BLOCK_MARK, '\\$&');
}
