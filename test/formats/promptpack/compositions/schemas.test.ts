import { expect, test } from 'vitest';
import { checkAgainst } from '../../../../src/core/agents/answers/output-schema.ts';
import { loadSchema } from '../../../../src/formats/promptpack/compositions/schemas.ts';

test.each([
  { type: 'object', required: ['text'] },
  { properties: { text: { type: 'string' } }, required: ['text'] },
])('%j requires its field', (written) => {
  const { schema } = loadSchema({ read: () => JSON.stringify(written) }, 'schema.json');
  expect(checkAgainst(schema, {})).toMatchObject([{ type: 'missing', loc: ['text'] }]);
  expect(checkAgainst(schema, { text: 'a', more: 1 })).toEqual([]);
});
