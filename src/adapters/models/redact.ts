import type { EmbedOutcome, ModelOutcome } from '../../core/contracts/model.ts';
import { isList, isObject } from '../../core/values/json.ts';

const MASK = '[redacted]';

/** Local servers take keys such as "ollama" or "not-needed", which a reply may hold by chance. */
const ORDINARY = /^(?:.{1,5}|[a-z]{1,12}|not-needed|lm-studio|[\d.]{1,11})$/i;

export interface Redactor {
  /** Hides the secrets that could not be there by chance. */
  text(text: string): string;
  /** Hides those throughout an outcome, and the ordinary ones, as whole words, everywhere but in the reply. */
  outcome<T extends ModelOutcome | EmbedOutcome>(outcome: T): T;
  /** Like `text`, for one that comes in pieces. An ending that could start a secret is held back. */
  pieces(onText: (piece: string) => void): (piece: string) => void;
}

export function redactor(secrets: string[]): Redactor {
  const rare = secrets.filter((secret) => !ORDINARY.test(secret));
  const distinctive = masker(rare);
  const ordinary = masker(
    secrets.filter((secret) => ORDINARY.test(secret)),
    '(?<![\\w-])',
    '(?![\\w-])',
  );
  const any = (text: string): string => ordinary(distinctive(text));
  return {
    text: distinctive,
    outcome(outcome) {
      const received = 'received' in outcome && { received: mapTexts(outcome.received, any) };
      if ('reply' in outcome) return { ...outcome, ...received, reply: mapTexts(outcome.reply, distinctive) };
      if (!('error' in outcome)) return outcome;
      const { message, details } = outcome.error;
      const hidden = details.map(({ msg, hint, ...rest }) => ({
        ...rest,
        msg: any(msg),
        ...(hint && { hint: any(hint) }),
      }));
      return { ...outcome, ...received, error: { ...outcome.error, message: any(message), details: hidden } };
    },
    pieces(onText) {
      const spellings = spellingsOf(rare);
      let held = '';
      return (piece) => {
        const text = distinctive(held + piece);
        let cut = Math.max(0, text.length - (spellings[0]?.length ?? 0));
        while (cut < text.length && !spellings.some((secret) => secret.startsWith(text.slice(cut)))) cut++;
        held = text.slice(cut);
        if (cut > 0) onText(text.slice(0, cut));
      };
    },
  };
}

/** The longest first. */
function spellingsOf(secrets: string[]): string[] {
  return secrets
    .flatMap((secret) => [secret, encodeURIComponent(secret), secret.replaceAll('/', '\\/')])
    .sort((a, b) => b.length - a.length);
}

function masker(secrets: string[], before = '', after = ''): (text: string) => string {
  if (secrets.length === 0) return (text) => text;
  const spellings = spellingsOf(secrets).map((spelling) => spelling.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const pattern = new RegExp(`${before}(?:${spellings.join('|')})${after}`, 'g');
  return (text) => text.replace(pattern, MASK);
}

/** Give `changeKey` for data whose keys an outsider chose. */
export function mapTexts<T>(
  value: T,
  change: (text: string) => string,
  changeKey = (key: string): string => key,
): T {
  if (typeof value === 'string') return change(value) as T;
  if (isList(value)) return value.map((item) => mapTexts(item, change, changeKey)) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [changeKey(key), mapTexts(item, change, changeKey)]),
  ) as T;
}
