import type { AnswerRule, Component, Skills } from 'heddle';
import { allRows, sortByValue } from '../../frame/order.ts';
import { counted } from '../../frame/wording.ts';
import { badParam, checkColumns, orderable } from '../../verbs/checks.ts';
import { columnsNamed } from '../../verbs/layout.ts';
import { enforce, predictFrom, type Outline } from '../../verbs/outline.ts';
import { withTable } from '../../verbs/phrases.ts';
import { sortKeyOf, subset } from '../../verbs/rows.ts';

type Params = Skills['sort']['params'];

const outline: Outline<Params> = {
  *check({ by, descending }, shape) {
    yield* checkColumns(shape, { by }, { by: orderable });
    if (Array.isArray(descending) && descending.length !== by.length) {
      const msg = `"descending" has ${counted(descending.length, 'value')} for ${counted(by.length, 'key')}.`;
      yield badParam('descending', msg, 'Give true or false, or one of them for each key.');
    }
  },
  outputs: (_, shape) => ({ data: shape }),
  late: ['descending'],
};

const sort: Component<'sort'> = ({ params, inputs: { data } }) => {
  enforce(outline, params, data);
  const descending = directionsOf(params);
  const order = columnsNamed(data, params.by).reduceRight(
    (rows, column, key) => sortByValue(rows, sortKeyOf(column), descending[key]!),
    allRows(data.rowCount),
  );
  return {
    result: { n_rows: data.rowCount, warnings: [] },
    data: subset(data, order),
  };
};
export default sort;

function directionsOf({ by, descending }: Params): boolean[] {
  return Array.isArray(descending) ? descending : by.map(() => descending);
}

export const predict = predictFrom(outline);

export const answer: AnswerRule<'sort'> = (call) => {
  const descending = directionsOf(call.params);
  const keys = call.params.by.map(
    (name, index) => `${call.text(name)}${descending[index] ? ' (descending)' : ''}`,
  );
  return withTable(call, `Sorted by ${keys.join(', then ')}`);
};
