import { byId } from '../../../audit/report/browser/dom.ts';
import { markup } from '../../../audit/report/render/html.ts';
import type { ListedRun } from '../wire.ts';
import { fragmentOf } from './address.ts';
import { post } from './api.ts';
import { Attachments } from './attachments.ts';
import { attempt, create, part } from './elements.ts';

interface Prompt {
  label: string;
  placeholder: string;
  /** By default, a new one. */
  conversation?: string;
}

export function hasModel(): boolean {
  return byId('app')!.hasAttribute('data-has-model');
}

/** The form for a question and its files. It takes files dropped anywhere until `signal` aborts. */
export function composer(
  { label, placeholder, conversation = randomId() }: Prompt,
  signal: AbortSignal,
): HTMLElement {
  const form = create<HTMLFormElement>(markup`<form class="composer">
    <div class="sheet">
      <textarea id="question" rows="2" aria-label="${label}" placeholder="${placeholder}" required></textarea>
      <ul class="files" aria-label="Files"></ul>
      <div class="controls">
        <button type="button" class="button choose">Choose files</button>
        <span class="quiet drop-hint">or drop them here</span>
        <input type="file" multiple hidden>
        <button class="button primary">Ask</button>
      </div>
    </div>
    <div role="alert"></div>
  </form>`);
  const question = part<HTMLTextAreaElement>(form, 'textarea');
  const alert = part(form, '[role=alert]');
  const attachments = new Attachments(part(form, '.files'), alert, () => question.focus());
  const keyFor = idempotencyKeys();

  takeFiles(form, signal, (files) => {
    attachments.add(files);
    question.focus();
  });
  question.onkeydown = (event): void => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  form.onsubmit = (event): void => {
    event.preventDefault();
    question.value = question.value.trim();
    if (!form.reportValidity()) return;
    attempt(part(form, '.primary'), alert, async () => {
      const inputs = await attachments.inputs();
      if (!inputs) return;
      const request = { question: question.value, inputs, conversation };
      const run = await post<ListedRun>('runs', request, { 'Idempotency-Key': keyFor(request) });
      if (!signal.aborted) location.hash = fragmentOf(run.run_id);
    });
  };
  return form;
}

function takeFiles(form: HTMLElement, signal: AbortSignal, take: (files: File[]) => void): void {
  const picker = part<HTMLInputElement>(form, '[type=file]');
  part(form, '.choose').onclick = (): void => picker.click();
  picker.onchange = (): void => {
    take([...picker.files!]);
    picker.value = '';
  };
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    form.classList.toggle('dropping', event.type === 'dragover');
    if (event.type === 'drop') take([...event.dataTransfer.files]);
  };
  for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, onDrag, { signal });
}

/** Asking the same again, after a reply was lost, then starts no second run. */
function idempotencyKeys(): (request: object) => string {
  const keys = new Map<string, string>();
  return (request) => {
    const text = JSON.stringify(request);
    if (!keys.has(text)) keys.set(text, randomId());
    return keys.get(text)!;
  };
}

/** `randomUUID` is missing from a page that is served over plain HTTP to another machine. */
function randomId(): string {
  return [...crypto.getRandomValues(new Uint8Array(12))]
    .map((byte) => byte.toString(16).padStart(2, '0'))
    .join('');
}
