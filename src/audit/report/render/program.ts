import type { Pending } from '../../../core/contracts/run.ts';
import { isObject, type Json } from '../../../core/values/json.ts';
import { frameOf } from '../../record/paths.ts';
import { clip, inFull } from '../wording.ts';
import { markup, type Content } from './html.ts';
import { facts, section } from './parts.ts';

const MAX_VALUE_CHARS = 2000;

export function renderPending(pending: readonly Pending[], runId: string): Content {
  if (pending.length === 0) return null;
  const questions = pending.map(
    (question) => markup`<article class="entry">
      <h3>${question.text} <code class="quiet">${frameOf(question)}</code></h3>
      ${fieldsOf(question.details ?? null)}
    </article>`,
  );
  const command = markup`<div class="resume"><p class="quiet">To answer:</p><pre class="command">heddle resume ${runId} --answer …</pre></div>`;
  return section('pending', 'Waiting for', [questions, command]);
}

export function renderPayload(payload: Json): Content {
  const fields = fieldsOf(payload);
  return fields && section('payload', 'Payload', fields, 'What the workflow was given.');
}

function fieldsOf(value: Json): Content {
  const fields = isObject(value) ? Object.entries(value) : [['Value', value] as const];
  return value !== null && facts(fields.map(([name, item]) => [name, clip(inFull(item), MAX_VALUE_CHARS)]));
}
