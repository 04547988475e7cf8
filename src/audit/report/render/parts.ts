import type { ErrorDetail, ErrorReport } from '../../../core/errors/fabric-error.ts';
import { isList, isObject, type Json, type JsonObject } from '../../../core/values/json.ts';
import { formatKeyPath } from '../../../core/values/key-path.ts';
import type { Cell, ResultTable } from '../model.ts';
import { inFull } from '../wording.ts';
import { markup, type Content, type Html } from './html.ts';

const LONG_TITLE_CHARS = 110;

export function headline(title: string): Html {
  return markup`<h1${title.length > LONG_TITLE_CHARS && markup` class="long"`}>${title}</h1>`;
}

export function section(id: string, title: string, body: Content, remark?: Content): Html {
  return markup`<section id="${id}" aria-labelledby="${id}-title">
    <header><h2 id="${id}-title">${title}</h2>${remark && markup`<p class="quiet">${remark}</p>`}</header>
    <div class="body">${body}</div>
  </section>`;
}

export function facts(entries: readonly (readonly [string, Content])[]): Content {
  const rows = entries
    .map(([name, value]) => value && markup`<dt>${name}</dt><dd>${value}</dd>`)
    .filter(Boolean);
  return rows.length > 0 && markup`<dl class="facts">${rows}</dl>`;
}

export function settings(values: JsonObject): Content {
  const rows = Object.entries(values)
    .filter(([, value]) => value !== null && !(typeof value === 'object' && Object.keys(value).length === 0))
    .map(([name, value]) => markup`<li><span class="quiet">${name}</span> ${inWords(value)}</li>`);
  return rows.length > 0 && markup`<ul class="settings">${rows}</ul>`;
}

/** Without JSON's punctuation at the top level, where it only hinders reading. */
function inWords(value: Json): string {
  const item = (each: Json): string => (inFull(each).trim() ? inFull(each) : JSON.stringify(each));
  if (isList(value)) return value.map(item).join(', ');
  if (!isObject(value)) return item(value);
  return Object.entries(value)
    .map(([name, each]) => `${name} = ${item(each)}`)
    .join(', ');
}

export function list(lines: readonly string[]): Content {
  return lines.length > 0 && markup`<ul class="lines">${lines.map((line) => markup`<li>${line}</li>`)}</ul>`;
}

export function badge(status: string): Html {
  return markup`<span class="badge" data-status="${status}">${status.replace('_', ' ')}</span>`;
}

export function problems(details: readonly ErrorDetail[]): Content {
  const items = details.map(({ loc, file, line, type, msg, hint }) => {
    const place = [file && [file, line].filter(Boolean).join(':'), formatKeyPath(loc)]
      .filter(Boolean)
      .join(' ');
    return markup`<li>${msg} ${hint && markup`<span class="quiet">${hint}</span>`} <code class="quiet">${place && `${place} · `}${type}</code></li>`;
  });
  return items.length > 0 && markup`<ul class="lines problems">${items}</ul>`;
}

export function failure({ message, details, step_id: step }: ErrorReport): Html {
  const isRepeated = details.some(({ msg }) => msg === message);
  return markup`<div class="failure">${step && markup`<p class="name">${step}</p>`}${!isRepeated && markup`<p>${message}</p>`}${problems(details)}</div>`;
}

export function resultTable({ caption, columns, rows, note }: ResultTable): Html {
  const isNumeric = columns.map((_, index) => rows.some((row) => row[index + 1]?.isNumber));
  const head = columns.map(
    (name, index) => markup`<th scope="col"${isNumeric[index] && markup` class="number"`}>${name}</th>`,
  );
  const body = rows.map(
    ([name, ...cells]) =>
      markup`<tr><th scope="row">${name?.text}</th>${cells.map((each, index) => cell(each, isNumeric[index] ?? true))}</tr>`,
  );
  return markup`<figure class="result">
    <figcaption>${caption}</figcaption>
    <div class="scroll"><table>${head.length > 0 && markup`<thead><tr><td></td>${head}</tr></thead>`}<tbody>${body}</tbody></table></div>
    ${note && markup`<p class="quiet">${note}</p>`}
  </figure>`;
}

function cell({ text, claims, isNumber }: Cell, isRightAligned: boolean): Html {
  const kind = isNumber ? markup` class="number"` : isRightAligned && markup` class="end"`;
  return markup`<td${kind}${claims && markup` data-claims="${claims.join(' ')}"`}>${text}</td>`;
}
