import { markup } from '../../../audit/report/render/html.ts';
import { send } from './api.ts';
import { announce, create, fill, part, renderError } from './elements.ts';

const SIZE_UNITS = ['bytes', 'kB', 'MB', 'GB'];

interface Attachment {
  file: File;
  /** Undefined if the upload failed or was stopped. */
  id: Promise<string | undefined>;
}

/** The files of a question. Each is uploaded as soon as it is chosen, while the question is being typed. */
export class Attachments {
  private readonly attached = new Set<Attachment>();

  constructor(
    private readonly list: HTMLElement,
    private readonly alert: HTMLElement,
    private readonly afterRemoval: () => void,
  ) {}

  add(files: Iterable<File>): void {
    this.alert.replaceChildren();
    for (const file of files) this.attach(file);
  }

  /** The uploads' ids, each under its file's name without the extension. Undefined if one has just failed. */
  async inputs(): Promise<Record<string, string> | undefined> {
    const inputs = new Map<string, string>();
    for (const attachment of [...this.attached]) {
      const id = await attachment.id;
      if (id === undefined) return undefined;
      const stem = attachment.file.name.replace(/\.gz$/i, '').replace(/(.)\.[^.]+$/, '$1');
      let name = stem;
      for (let count = 2; inputs.has(name); count++) name = `${stem}_${count}`;
      inputs.set(name, id);
    }
    return Object.fromEntries(inputs);
  }

  private attach(file: File): void {
    const chip = create(markup`<li class="file">
      <span class="name">${file.name}</span> <span class="quiet">uploading…</span>
      <button type="button" aria-label="Remove ${file.name}">×</button>
    </li>`);
    const stop = new AbortController();
    const remove = (): void => {
      this.attached.delete(attachment);
      chip.remove();
    };
    const id = upload(file, stop.signal).then(
      (uploaded) => {
        part(chip, '.quiet').textContent = sizeOf(file);
        announce(`Uploaded ${file.name}`);
        return uploaded;
      },
      (error: unknown) => {
        remove();
        if (!stop.signal.aborted)
          fill(this.alert, [markup`<p class="name">${file.name} was not uploaded.</p>`, renderError(error)]);
        return undefined;
      },
    );
    const attachment = { file, id };
    part(chip, 'button').onclick = (): void => {
      stop.abort();
      remove();
      this.afterRemoval();
    };
    this.attached.add(attachment);
    this.list.append(chip);
  }
}

async function upload(file: File, signal: AbortSignal): Promise<string> {
  const response = await send(`inputs?name=${encodeURIComponent(file.name)}`, {
    method: 'POST',
    body: file,
    headers: { 'Content-Type': 'application/octet-stream' },
    signal,
  });
  return ((await response.json()) as { id: string }).id;
}

function sizeOf({ size }: File): string {
  let unit = 0;
  for (; size >= 999.5 && unit < SIZE_UNITS.length - 1; unit++) size /= 1000;
  return `${size.toFixed(unit > 0 && size < 10 ? 1 : 0)} ${SIZE_UNITS[unit]}`;
}
