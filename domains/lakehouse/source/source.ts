import { suggest, type ErrorDetail, type Json, type Skills } from 'heddle';
import { badParam } from '../problems.ts';
import { holdsSecret, namesSecret } from '../secrets.ts';

export type Source = Skills['source_inspect']['params']['source'];

const REMOTE = ['auth_conn_id', 'timeout', 'records_path', 'pagination'];
/** The keys that each type of source needs, and those that it may have. */
const KEYS = {
  csv: { needs: ['path'], takes: ['delimiter', 'encoding'] },
  json: { needs: ['path'], takes: ['records_path', 'encoding'] },
  xlsx: { needs: ['path'], takes: ['sheet'] },
  api: { needs: ['url'], takes: ['method', 'query', ...REMOTE] },
  mcp: { needs: ['url', 'tool'], takes: ['server', 'arguments', ...REMOTE] },
};

export function isRemote({ type }: Pick<Source, 'type'>): boolean {
  return type === 'api' || type === 'mcp';
}

/** Inspecting a remote source never uses its address, so only a DAG needs that. */
export function* sourceProblems(source: Source, willConnect: boolean): Iterable<ErrorDetail> {
  const { needs, takes } = KEYS[source.type];
  const toSample = source.type === 'mcp' && source.server !== undefined ? ['tool'] : [];
  for (const key of willConnect || !isRemote(source) ? needs : toSample) {
    if (!Object.hasOwn(source, key))
      yield badParam(['source', key], `A source of type ${source.type} needs ${key}.`, undefined, 'missing');
  }
  const known = ['type', ...needs, ...takes];
  for (const key of Object.keys(source).filter((given) => !known.includes(given))) {
    const msg = `A source of type ${source.type} takes no ${key}.`;
    yield badParam(['source', key], msg, suggest(key, known), 'extra_forbidden');
  }
  if (source.url !== undefined && !(/^https?:\/\//.test(source.url) && URL.canParse(source.url)))
    yield badParam(['source', 'url'], 'The url must be a whole http or https address.');
  yield* paginationProblems(source);
  yield* secretsIn(source as Json, ['source']);
}

function* paginationProblems({ type, pagination }: Source): Iterable<ErrorDetail> {
  const loc = ['source', 'pagination'];
  if (pagination?.type === 'cursor' && !pagination.next_path)
    yield badParam(
      [...loc, 'next_path'],
      'Cursor pagination needs the path of the next cursor.',
      undefined,
      'missing',
    );
  if (pagination?.type === 'link' && type === 'mcp')
    yield badParam([...loc, 'type'], 'An MCP tool has no links to follow.', 'Use page, offset or cursor.');
  if (pagination?.size_param && !pagination.size)
    yield badParam([...loc, 'size'], 'size_param needs a size.', undefined, 'missing');
}

function* secretsIn(value: Json, loc: string[]): Iterable<ErrorDetail> {
  if (typeof value === 'object' && value !== null) {
    for (const [key, item] of Object.entries(value)) yield* secretsIn(item, [...loc, key]);
  } else if (typeof value === 'string' && (namesSecret(loc.at(-1)!) || holdsSecret(value))) {
    const hint = 'Keep it in an Airflow connection, and name that in auth_conn_id.';
    yield badParam(loc, 'This looks like a secret, which a DAG must not hold.', hint, 'secret');
  }
}
