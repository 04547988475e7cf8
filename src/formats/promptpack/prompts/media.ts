import type { Attachment } from '../../../core/contracts/model.ts';
import type { PureFunction } from '../../../core/contracts/program.ts';
import type { ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { own } from '../../../core/values/json.ts';
import type { MessagePayload } from '../../format.ts';
import type { Media } from '../schema.ts';
import type { UsedPrompt } from './variables.ts';

type File = NonNullable<MessagePayload['media']>[number];
type Limits = { max_size_mb?: number; allowed_formats?: string[]; max_images_per_msg?: number };

const KINDS = ['image', 'audio', 'video', 'document'];
const MEGABYTE = 1024 * 1024;
const SAME_FORMAT: Record<string, string> = { jpg: 'jpeg', tif: 'tiff' };
/** To check these would take a decoder for each format, or a caption that no input has. */
const UNCHECKED = ['max_duration_sec', 'max_pages', 'require_caption', 'require_metadata'];

/** The kinds of file that a prompt takes. */
export function kindsOf(media: Media | undefined): string[] {
  return media?.enabled ? (media.supported_types ?? KINDS) : [];
}

/** The run's files of the given kinds. */
export const attachments: PureFunction = ({ payload }, kinds): Attachment[] =>
  ((payload as MessagePayload).media ?? [])
    .filter((file) => (kinds as string[]).includes(kindOf(file)))
    .map(({ file, mime_type: type, data }) => ({ name: file, media_type: type, data }));

/** A file that no prompt takes is refused, unless a component may read it as an input. */
export function* checkMedia(
  used: readonly UsedPrompt[],
  files: readonly File[],
  hasComponents: boolean,
): Iterable<ErrorDetail> {
  const taken = new Set(used.flatMap(({ prompt }) => kindsOf(prompt.media)));
  for (const file of hasComponents ? [] : files.filter((one) => !taken.has(kindOf(one)))) {
    const msg = `${file.file} is of the type "${kindOf(file)}", which no prompt of this run takes.`;
    const hint =
      taken.size > 0 ? `They take: ${[...taken].join(', ')}.` : 'Set "media.enabled" on the prompt.';
    yield { loc: ['media', file.name], type: 'media_type', msg, hint };
  }
  for (const { key, prompt } of used) {
    for (const kind of kindsOf(prompt.media)) {
      const ofKind = files.filter((file) => kindOf(file) === kind);
      yield* checkLimits(key, limitsOf(prompt.media!, kind), ofKind);
    }
  }
}

export function* uncheckedLimits({ key, prompt: { media } }: UsedPrompt): Iterable<ErrorDetail> {
  for (const kind of kindsOf(media)) {
    for (const name of UNCHECKED.filter((limit) => own(limitsOf(media!, kind), limit))) {
      const msg = `The limit "${name}" is not checked.`;
      yield { loc: ['prompts', key, 'media', kind, name], type: 'unchecked_limit', msg };
    }
  }
}

function* checkLimits(key: string, limits: Limits, files: readonly File[]): Iterable<ErrorDetail> {
  const {
    max_size_mb: size = Infinity,
    allowed_formats: formats,
    max_images_per_msg: most = Infinity,
  } = limits;
  if (files.length > most) {
    const msg = `There are ${files.length} images, and the prompt "${key}" takes at most ${most}.`;
    yield { loc: ['media'], type: 'media_count', msg };
  }
  for (const { name, file, data } of files) {
    const loc = ['media', name];
    if (Buffer.byteLength(data, 'base64') > size * MEGABYTE)
      yield {
        loc,
        type: 'media_size',
        msg: `${file} is over the ${size} MB that the prompt "${key}" takes.`,
      };
    if (formats && !formats.map(formatOf).includes(formatOf(file))) {
      const msg = `The prompt "${key}" does not take the format of ${file}.`;
      yield { loc, type: 'media_format', msg, hint: `It takes: ${formats.join(', ')}.` };
    }
  }
}

function limitsOf(media: Media, kind: string): Limits {
  return own(media, kind) ?? {};
}

function kindOf({ mime_type: type }: File): string {
  return KINDS.find((kind) => type.startsWith(`${kind}/`)) ?? 'document';
}

function formatOf(name: string): string {
  const ending = name.split('.').at(-1)!.toLowerCase();
  return own(SAME_FORMAT, ending) ?? ending;
}
