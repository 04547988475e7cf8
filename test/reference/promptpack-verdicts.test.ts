import { scriptedModel } from 'heddle/testing';
import { afterAll, describe, expect, it } from 'vitest';
import { checkTree } from '../../src/core/plan/check-tree.ts';
import { mapValues } from '../../src/core/values/json.ts';
import { findDocument } from '../../src/fabric/documents/document-ref.ts';
import { checkDocument } from '../../src/fabric/documents/open-document.ts';
import { openWorkspace } from '../../src/fabric/workspace.ts';
import { testFabric } from '../support/fabric.ts';
import { EXAMPLES, meetsSchema } from './promptpack-examples.ts';

const toolsOf = (prompt, ...indexes) => indexes.map((index) => `prompts.${prompt}.tools.${index}`);

/** Packs that list tools which are neither under `tools` nor agents. A schema cannot see that. */
const BROKEN_REFERENCES = {
  // The router lists "billing", "technical" and "orders", but its agents are "billing_agent" and so on.
  // The agents' own six tools are declared nowhere.
  'spec/rfc0007-customer-service.yaml': [
    ...toolsOf('router', 0, 1, 2),
    ...['billing_agent', 'tech_agent', 'order_agent'].flatMap((agent) => toolsOf(agent, 0, 1)),
  ],
  // It lists "describe", but the agent is "describer".
  'spec/rfc0007-vision-assistant.yaml': toolsOf('coordinator', 0),
  // It lists "research" and "analyze", but the agents are "researcher" and "analyst".
  'spec/rfc0007-research-team.yaml': toolsOf('coordinator', 0, 1),
};

/** Packs that the schema refuses and that load, with one warning of this type for each thing it refuses. */
const TOLERATED = {
  'spec/rfc0009-codegen-agent.yaml': 'tool_name',
  'spec/rfc0009-data-explorer.yaml': 'tool_name',
  'spec/rfc0009-ops-remediation.yaml': 'tool_name',
  'later/ticket-desk.json': 'newer_field',
};

// skill-enhanced-support preloads a skill that is not published with it.
const STAND_IN_SKILL = {
  '.agents/skills/compliance/SKILL.md': '---\nname: compliance\ndescription: Rules.\n---\nComply.',
};

const fabric = await testFabric(STAND_IN_SKILL, {}, afterAll);
const workspace = await openWorkspace({ cwd: fabric.cwd, env: {} });
const check = async (target, options = {}) =>
  checkDocument(workspace, await findDocument(workspace, target), options);
const placesOf = (findings) => findings.map(({ loc }) => loc.join('.')).sort();
const loads = ({ file, valid }) => (valid || file in TOLERATED) && !(file in BROKEN_REFERENCES);

function schemaFaults(value) {
  meetsSchema(value);
  return meetsSchema.errors.map(({ instancePath, params }) =>
    [...instancePath.split('/').slice(1), params.missingProperty ?? params.additionalProperty ?? []]
      .flat()
      .join('.'),
  );
}

it('has 72 complete packs, on which ajv agrees with SOURCES.md', () => {
  expect(EXAMPLES).toHaveLength(72);
  expect(EXAMPLES.filter(({ value, valid }) => meetsSchema(value) !== valid)).toEqual([]);
});

it.each(EXAMPLES.filter((example) => !loads(example)))('refuses $file', async ({ file, path, value }) => {
  const { problems } = await check(path);
  expect(placesOf(problems)).toEqual((BROKEN_REFERENCES[file] ?? schemaFaults(value)).toSorted());
  for (const problem of problems) expect(problem).toMatchObject({ file: path, line: expect.any(Number) });
});

it.each(EXAMPLES.filter(({ file }) => file in TOLERATED))('warns of $file', async ({ file, path, value }) => {
  const { warnings } = await check(path);
  expect(placesOf(warnings.filter(({ type }) => type === TOLERATED[file]))).toEqual(
    schemaFaults(value).sort(),
  );
});

it.each(['promptkit/guardrail-bad-type.pack.json', 'promptkit/guardrail-bad-params.pack.json'])(
  'points at the faulty validator in %s',
  async (name) => {
    const { warnings } = await check(EXAMPLES.find(({ file }) => file === name).path);
    expect(warnings.filter(({ loc, line }) => loc[2] === 'validators' && line > 1)).not.toEqual([]);
  },
);

describe('a pack that loads', () => {
  const SAMPLES = { string: 'some text', number: 1, boolean: true, object: {}, array: [] };

  /** A value for each name in a placeholder, and for each required variable, that has no default. */
  function variablesFor(pack, prompts) {
    const declared = prompts.flatMap(({ variables = [] }) => variables);
    const used = [...JSON.stringify([prompts, pack.fragments]).matchAll(/\{\{(\w+)\}\}/g)].map(
      ([, name]) => name,
    );
    return Object.fromEntries([
      ...used
        .filter((name) => !declared.some((one) => one.name === name))
        .map((name) => [name, SAMPLES.string]),
      ...declared.map(({ name, type, ...one }) => [
        name,
        one.example ?? one.default ?? one.validation?.enum?.[0] ?? SAMPLES[type],
      ]),
    ]);
  }

  it.each(EXAMPLES.filter(loads))('lowers and runs a first turn: $file', async ({ path, value }) => {
    const tools = mapValues(value.tools ?? {}, () => () => 'It worked.');
    const prompts = Object.values(value.prompts);
    // A stand-in for each type of blocking validator, since one that is unknown refuses to run.
    const blocking = prompts.flatMap(({ validators = [] }) =>
      validators.filter((one) => one.fail_on_violation),
    );
    const validators = Object.fromEntries(blocking.map(({ type }) => [type, () => true]));
    const target = value.workflow || value.agents ? path : `${path}#${Object.keys(value.prompts)[0]}`;

    const checked = await check(target, { tools, validators });
    expect(checked.problems).toEqual([]);
    expect(checkTree(checked.lower().program.tree, workspace.specs.spec)).toEqual([]);

    const model = scriptedModel(() => '{"category": "other", "score": 1}');
    const payload = {
      message: '{"message": "Hello", "text": "Hello"}',
      variables: variablesFor(value, prompts),
    };
    const result = await fabric.run(target, { payload, model, tools, validators });
    expect(result.errors).toEqual([]);
    expect(value.workflow ? ['ok', 'paused'] : ['ok']).toContain(result.status);
    expect(model.calls[0].messages[0].content).not.toMatch(/\{\{[\w.]+\}\}/);
  });
});
