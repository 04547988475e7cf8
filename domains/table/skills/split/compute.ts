import { FabricError, type AnswerRule, type Component, type Skills } from 'heddle';
import { groupBy } from '../../frame/groups.ts';
import { withUnknownRows } from '../../frame/pending.ts';
import { counted } from '../../frame/wording.ts';
import { checkColumns } from '../../verbs/checks.ts';
import { drawsFrom, fractionOf, shuffled } from '../../verbs/draws.ts';
import { columnsNamed } from '../../verbs/layout.ts';
import { enforce, predictFrom, type Outline } from '../../verbs/outline.ts';
import { citeCount, withinEach } from '../../verbs/phrases.ts';
import { rowsByGroup, rowsWhere, subset } from '../../verbs/rows.ts';

const outline: Outline<Skills['split']['params']> = {
  check: ({ by }, shape) => checkColumns(shape, { by }),
  outputs: (_, shape) => ({ train: withUnknownRows(shape), test: withUnknownRows(shape) }),
  late: ['test_fraction', 'seed'],
};

const split: Component<'split'> = ({ params, inputs: { data } }) => {
  enforce(outline, params, data);
  const draw = drawsFrom(params.seed);
  const isTest = new Uint8Array(data.rowCount);
  let lone = 0;
  for (const rows of rowsByGroup(groupBy(columnsNamed(data, params.by), data.rowCount))) {
    // Every group keeps a row to train on.
    const size = Math.min(Math.ceil(fractionOf(rows.length, params.test_fraction)), rows.length - 1);
    for (const row of shuffled(rows, draw).subarray(0, size)) isTest[row] = 1;
    if (rows.length === 1) lone++;
  }
  const train = subset(
    data,
    rowsWhere(data.rowCount, (row) => isTest[row] === 0),
  );
  const test = subset(
    data,
    rowsWhere(data.rowCount, (row) => isTest[row] === 1),
  );
  if (test.rowCount === 0) {
    const msg = `A split needs at least 2 rows${params.by.length > 0 ? ' in some group of "by"' : ''}.`;
    throw FabricError.of('data', { loc: ['inputs', 'data'], type: 'too_few_rows', msg });
  }
  const warnings = lone > 0 ? [`The test part lacks ${counted(lone, 'group')} with only one row.`] : [];
  return { result: { n_train: train.rowCount, n_test: test.rowCount, warnings }, train, test };
};
export default split;

export const predict = predictFrom(outline);

export const answer: AnswerRule<'split'> = (call) =>
  `Split at random${withinEach(call.params.by, call.text)} into ${citeCount(call, 'n_train', 'row')} for training and ${citeCount(call, 'n_test', 'row')} for testing.`;
