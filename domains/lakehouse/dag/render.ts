import type { Json, Skills } from 'heddle';
import type { LayerColumn, Layout } from '../layers/layout.ts';
import { identifier } from '../layers/quote.ts';
import { literal } from '../python/literal.ts';
import { isRemote, type Source } from '../source/source.ts';
import { EXTRACTORS } from './extractors.ts';
import { TASK_CODE, TASKS } from './tasks.ts';

type Params = Skills['airflow_dag_render']['params'];

const INDENT = '    ';

export function renderDag(params: Params, layout: Layout, watermark: LayerColumn | undefined): string {
  const { imports, parts } = EXTRACTORS[params.source.type];
  const head = [
    '"""Loads one source into bronze, silver and gold Iceberg tables through Trino."""\n',
    'import json',
    ...imports,
    'from contextlib import closing',
    'from datetime import date, datetime, time, timedelta, timezone\n',
    'from airflow.sdk import DAG, task\n',
    ...Object.entries(constantsOf(params, layout, watermark)).map(
      ([name, value]) => `${name} = ${literal(value)}`,
    ),
    "STATEMENT_CHARS = 1_000_000  # Trino's default query.max-length.",
  ];
  return `${[head.join('\n'), ...parts, TASK_CODE, dagBlock(params)].map((part) => part.trim()).join('\n\n\n')}\n`;
}

function constantsOf(
  params: Params,
  layout: Layout,
  watermark: LayerColumn | undefined,
): Record<string, Json> {
  return {
    DAG_ID: params.dag_id,
    TRINO_CONN_ID: params.trino_conn_id,
    LOAD_MODE: layout.load_mode,
    SOURCE: settingsOf(params.source, layout),
    COLUMNS: layout.columns.map(({ source_name }) => source_name),
    WATERMARK: watermark
      ? {
          column: watermark.source_name,
          param: params.watermark_param ?? null,
          // Without its own batch, so that a run which is cleared reads its records again.
          sql: `SELECT max(${identifier(watermark.name)}) FROM ${layout.tables.silver} WHERE _batch_id <> ?`,
        }
      : null,
    SQL: layout.sql,
  };
}

/** What inspection found in a file wins, since it has resolved names such as `tab` and a sheet's number. */
function settingsOf(source: Source, { reading }: Layout): Json {
  if (!isRemote(source)) {
    const defaults = { csv: { delimiter: ',', header_line: 1 }, xlsx: { header_line: 1 } };
    const ofType = source.type === 'csv' || source.type === 'xlsx' ? defaults[source.type] : {};
    return { encoding: 'utf-8', ...ofType, ...source, ...reading } as Json;
  }
  const type = source.pagination?.type ?? 'none';
  const pagination = {
    type,
    param: type,
    start: type === 'page' ? 1 : 0,
    max_pages: 10_000,
    ...source.pagination,
  };
  // The fabric's name for a server means nothing to Airflow.
  const { server, ...reached } = source;
  return { timeout: 30, ...(source.type === 'api' && { method: 'GET' }), ...reached, pagination } as Json;
}

function dagBlock({ schedule, start_date: start, catchup, retries, tags = [] }: Params): string {
  const settings = [
    'dag_id=DAG_ID',
    `schedule=${literal(schedule === 'none' ? null : schedule)}`,
    `start_date=datetime(${start.split('-').map(Number).join(', ')}, tzinfo=timezone.utc)`,
    `catchup=${literal(catchup)}`,
    'max_active_runs=1',
    `default_args=${literal({ retries })}`,
    `tags=${literal(tags, INDENT)}`,
  ];
  const order = TASKS.map((name) => `${name}()`).join(' >> ');
  return `with DAG(\n${settings.map((setting) => `${INDENT}${setting},\n`).join('')}) as dag:\n${INDENT}${order}`;
}
