import { markup, type Html } from '../../../audit/report/render/html.ts';
import { inFull } from '../../../audit/report/wording.ts';
import { FabricError, messageOf } from '../../../core/errors/fabric-error.ts';
import { isList, isObject, type Json, type JsonObject } from '../../../core/values/json.ts';
import { isLongNumber, quoteLongNumbers } from '../../../core/values/json-or-text.ts';
import { create, part } from './elements.ts';

export interface Field {
  element: HTMLElement;
  /** Undefined for an optional field that was left empty. */
  read(): Json | undefined;
}

interface Control {
  html: Html;
  parse(text: string): Json;
}

/** The fields for an answer that fits `schema`. It is the server that checks the answer. */
export function fieldFor(schema: JsonObject, label: string, isRequired = true): Field {
  const { properties, description } = schema;
  if (isRequired && isObject(properties) && Object.keys(properties).length > 0)
    return groupFor(schema, properties, label);
  const { html, parse } = controlFor(schema);
  const element = create(
    markup`<label class="field"><span>${label} <span class="quiet">${!isRequired && '(optional)'} ${typeof description === 'string' && description}</span></span> ${html}</label>`,
  );
  const control = part<HTMLInputElement>(element, 'input, select, textarea');
  control.required = isRequired;
  return { element, read: () => (control.value === '' ? undefined : parse(control.value)) };
}

function groupFor({ required }: JsonObject, properties: JsonObject, label: string): Field {
  const fields = Object.entries(properties).map(([name, schema]) => ({
    name,
    ...fieldFor(isObject(schema) ? schema : {}, name, isList(required) && required.includes(name)),
  }));
  const element = create(markup`<fieldset><legend class="quiet">${label}</legend></fieldset>`);
  element.append(...fields.map((field) => field.element));
  const entryOf = ({ name, read }: (typeof fields)[number]): [string, Json][] => {
    const value = read();
    return value === undefined ? [] : [[name, value]];
  };
  return { element, read: () => Object.fromEntries(fields.flatMap(entryOf)) };
}

function controlFor(schema: JsonObject): Control {
  if (isList(schema.enum)) return choice(schema.enum, schema.enum.map(inFull));
  if (schema.type === 'boolean') return choice([true, false], ['Yes', 'No']);
  if (schema.type === 'number' || schema.type === 'integer')
    return { html: markup`<input type="number" step="any">`, parse: parseNumber };
  if (schema.type === 'string' || Object.keys(schema).length === 0)
    return { html: markup`<input type="text">`, parse: String };
  return {
    html: markup`<textarea rows="3"></textarea><span class="quiet">JSON that fits <code>${JSON.stringify(schema)}</code></span>`,
    parse: parseJson,
  };
}

function choice(values: readonly Json[], names: readonly string[]): Control {
  const options = names.map((name, index) => markup`<option value="${index}">${name}</option>`);
  return {
    html: markup`<select><option value="">Choose…</option>${options}</select>`,
    parse: (index) => values[Number(index)]!,
  };
}

function parseNumber(text: string): number {
  if (isLongNumber(text)) throw inexact();
  return Number(text);
}

function inexact(): FabricError {
  return FabricError.of('usage', {
    type: 'inexact_number',
    msg: 'A number in the answer is too large to be kept exactly.',
    hint: 'In JSON, put it in quotes.',
  });
}

function parseJson(text: string): Json {
  if (quoteLongNumbers(text) !== text) throw inexact();
  try {
    return JSON.parse(text) as Json;
  } catch (error) {
    throw FabricError.of('usage', {
      type: 'invalid_json',
      msg: 'The answer is not JSON.',
      hint: messageOf(error),
    });
  }
}
