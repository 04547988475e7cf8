import type { AnswerRule, Component, JsonObject, Predict, Read } from 'heddle';
import { refuse } from '../../problems.ts';
import { cellsOfFile } from '../../source/file.ts';
import { cellsOfRecords } from '../../source/records.ts';
import { isRemote, sourceProblems } from '../../source/source.ts';
import { survey, type Survey } from '../../source/survey.ts';

export const read: Read<'source_inspect'> = async ({
  params: { source, sample_rows },
  limits,
  callMcpTool,
}) => {
  refuse('params', sourceProblems(source, false));
  if (source.server !== undefined) {
    const reply = await callMcpTool(source.server, source.tool!, source.arguments as JsonObject | undefined);
    return survey(cellsOfRecords(reply, source.records_path), sample_rows);
  }
  return isRemote(source) ? null : survey(await cellsOfFile(source, limits), sample_rows);
};

const sourceInspect: Component<'source_inspect'> = ({
  params: { source, sample_rows },
  inputs: { sample },
  context,
}) => {
  if (source.server !== undefined && sample !== undefined) {
    const msg = 'The source names a server to take a sample from, and a sample is given too.';
    refuse('params', [
      { loc: ['params', 'source', 'server'], type: 'conflict', msg, hint: 'Leave one out.' },
    ]);
  }
  if (isRemote(source) && source.server === undefined && sample === undefined) {
    const orServer =
      source.type === 'mcp' ? ", or name one of the fabric's MCP servers in source.server" : '';
    const msg = `A source of type ${source.type} is not called at its url, so it needs a sample.`;
    refuse('data', [
      {
        loc: ['inputs', 'sample'],
        type: 'missing_input',
        msg,
        hint: `Give one of its replies, as JSON${orServer}.`,
      },
    ]);
  }
  const { reading, ...found } =
    (context.read as Survey | null) ?? survey(cellsOfRecords(sample!, source.records_path), sample_rows);
  return {
    result: { source_type: source.type, n_columns: found.columns.length, ...found },
    schema: { source_type: source.type, reading, columns: found.columns },
  };
};
export default sourceInspect;

export const predict: Predict<'source_inspect'> = ({ params }) => ({
  problems: typeof params.source === 'object' ? [...sourceProblems(params.source, false)] : [],
});

export const answer: AnswerRule<'source_inspect', Survey> = ({ result, cite, text }) =>
  [
    `The source has ${cite(['result', 'n_columns'])} columns.\n`,
    '| column | type | missing |',
    '| --- | --- | ---: |',
    ...result.columns.map(
      ({ name, type }, at) =>
        `| ${text(name)} | ${spell(type)} | ${cite(['result', 'columns', at, 'null_rate'], 'percent:1')} |`,
    ),
  ].join('\n');

/** In an answer, "double" would be taken for a number. */
function spell(type: string): string {
  return type === 'double' ? 'floating point' : type;
}
