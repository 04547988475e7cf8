import type { PureFunction, State } from '../../../core/contracts/program.ts';
import { FabricError } from '../../../core/errors/fabric-error.ts';
import { jsonOrNothing } from '../../../core/values/json-or-text.ts';
import { own, valueAt, type Json, type JsonObject, type Key } from '../../../core/values/json.ts';
import { formatKeyPath } from '../../../core/values/key-path.ts';
import type { MessagePayload } from '../../format.ts';
import type { Part } from './template.ts';

/** The names under which a model node binds what `render` reads, so that none is journalled with the call. */
export const TEMPLATE = '_template';
export const VALUES = '_values';
export const MESSAGE = '_message';

/** What a workflow supplies. Until it has, they render as empty. */
export const WORKFLOW_VALUES: readonly string[] = ['artifacts', 'workflow_context'];

type StoredTemplate = { parts: Part[]; defaults: JsonObject };

/** The system prompt. Values are written in once, and never read for placeholders. */
export const render: PureFunction = (state) => {
  const { parts, defaults } = state[TEMPLATE] as StoredTemplate;
  return parts.map((part) => (typeof part === 'string' ? part : fill(part, defaults, state))).join('');
};

function fill(keys: readonly Key[], defaults: JsonObject, state: State): string {
  const name = String(keys[0]);
  const { variables } = state.payload as MessagePayload;
  const root = valueAt(state[VALUES], [name]) ?? own(variables, name) ?? own(defaults, name);
  const whole = root === undefined && name === 'input' ? state[MESSAGE] : root;
  const value = fieldOf(whole, keys.slice(1));
  if (value === undefined && whole !== null && !WORKFLOW_VALUES.includes(name)) {
    const msg = `The template reads ${formatKeyPath(keys)}, which has no value.`;
    throw FabricError.of('params', { type: 'unknown_reference', msg });
  }
  return typeof value === 'string' ? value : value == null ? '' : JSON.stringify(value);
}

/** A text is parsed as JSON when a field of it is read. */
export function fieldOf(root: Json | undefined, keys: readonly Key[]): Json | undefined {
  return keys.reduce(
    (value, key) => valueAt(typeof value === 'string' ? jsonOrNothing(value) : value, [key]),
    root,
  );
}
