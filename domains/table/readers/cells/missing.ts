/** What programs write for no value. They are case-sensitive, since Nan and Null are also names. */
const PLAIN = new Set(['NA', 'NaN', 'nan', 'N/A', 'n/a', '#N/A', '<NA>', 'NULL', 'null', 'NaT', '\\N']);
const LONGEST_PLAIN = Math.max(...Array.from(PLAIN, (text) => text.length));

/** What people and spreadsheets write. Among texts, any of these could be meant as it stands. */
const LOOSE =
  /^(?:n\.?\/?a\.?|n\.d\.|nan|null|\(null\)|none|nil|missing|undefined|[-–—]{1,3}|\.{1,3}|\?|0000-00-00(?: 00:00:00)?|#(?:n\/a|div\/0!|value!|ref!|name\?|num!|null!))$/i;

const REGION = /^(?:EU|EMEA|APAC|APJ|LATAM|ANZ|MENA)$/;

export function isPlainlyMissing(text: string): boolean {
  return text.length <= LONGEST_PLAIN && PLAIN.has(text);
}

/** Whether a cell among numbers, dates or booleans says that there is no value. */
export function isMissingValue(text: string): boolean {
  return isPlainlyMissing(text) || LOOSE.test(text);
}

/** Whether `NA` is at home among these texts, as Namibia or North America. */
export function areCodes(dictionary: readonly string[]): boolean {
  const others = dictionary.filter((text) => !PLAIN.has(text));
  const pairs = others.filter((text) => /^[A-Z]{2}$/.test(text));
  return (pairs.length > 0 && pairs.length >= others.length / 2) || others.some((text) => REGION.test(text));
}
