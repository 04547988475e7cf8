import { expect, test } from 'vitest';
import { questionTool } from '../../../../src/formats/org-chart/policy/questions.ts';
import { routesOf } from '../../../../src/formats/org-chart/policy/routes.ts';
import { chartOf } from './support.ts';

const rule = (fields) => ({ routing: [{ from: 'dev', to: 'qa', ...fields }] });
const UP = [['lead'], ['boss']];

test.each([
  ['reportsTo, level by level', {}, UP],
  ['topicRoutes before a rule', { ...rule({}), escalation: { topicRoutes: { Tests: 'boss' } } }, [['boss']]],
  ['a rule before reportsTo', rule({ topics: ['tests'] }), [['qa'], ...UP]],
  ['a rule from anyone', rule({ from: '*' }), [['qa'], ...UP]],
  ['no rule on another topic', rule({ topics: ['money'] }), UP],
  ['no rule from another role', rule({ from: 'lead' }), UP],
  ['no rule for other messages', rule({ messageTypes: ['status'] }), UP],
  ['the first role of a rule', rule({ to: ['boss', 'qa'] }), [['boss']]],
  [
    'all roles of a broadcast',
    rule({ to: ['dev', 'qa', 'lead'], broadcast: true }),
    [['qa', 'lead'], ['boss']],
  ],
  ['everyone by default', { escalation: { defaultBehavior: 'broadcast' } }, [['boss', 'lead', 'qa']]],
  ['the user by default', { escalation: { defaultBehavior: 'surface_to_user' } }, []],
  ['a route that ends below maxDepth', { escalation: { maxDepth: 3, onMaxDepth: 'fail' } }, UP],
])('a question takes %s', (_, structure, levels) => {
  const { topics, other } = routesOf(chartOf({}, structure), 'dev');
  expect(new Map(topics).get('tests') ?? other).toEqual({ levels, last: 'surface_to_user' });
});

test('maxDepth cuts a route short', () => {
  const chart = chartOf({}, { escalation: { maxDepth: 1, onMaxDepth: 'fail' } });
  expect(routesOf(chart, 'dev').other).toEqual({ levels: [['lead']], last: 'fail' });
});

test('the tool holds each role once, however many topics lead to it', () => {
  const topicRoutes = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`topic${index}`, 'qa']));
  const lowering = { chart: chartOf({}, { escalation: { topicRoutes } }), host: { spec: { agents: {} } } };
  expect(JSON.stringify(questionTool(lowering, 'dev')).match(/"kind":"model"/g)).toHaveLength(3);
});
