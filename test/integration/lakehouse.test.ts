import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { ODD_NAMES, ORDERS, ORDERS_CSV, ordersFabric, PARAMS } from '../domains/lakehouse/orders.ts';
import { serviceProgram } from '../support/services.ts';

const DRIVER = fileURLToPath(new URL('lakehouse-driver.py', import.meta.url));
const WRITE_WORKBOOK = `import json, openpyxl
book, records = openpyxl.Workbook(), json.load(open("orders.json"))["data"]
for row in [list(records[0])] + [list(record.values()) for record in records]: book.active.append(row)
book.save("orders.xlsx")`;

/** Serves the orders two at a time, as an API and as an MCP tool. */
async function serveOrders(asked) {
  // The second page's cursor is 0, which is not the lack of one.
  const pageOf = ({ page, offset, cursor }) => {
    const start = page ? (page - 1) * 2 : Number(offset ?? (cursor === undefined ? 0 : 2));
    return { data: ORDERS.slice(start, start + 2), next: start === 0 ? 0 : null };
  };
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') {
      const query = Object.fromEntries(new URL(request.url, 'http://127.0.0.1').searchParams);
      asked.push({ ...query, authorization: request.headers.authorization });
      const page = pageOf(query);
      if (page.next !== null) response.setHeader('link', '</?offset=2>; rel="next"');
      return response.end(JSON.stringify(page));
    }
    const { id, method, params } = await json(request);
    const content = [{ type: 'text', text: JSON.stringify(pageOf(params?.arguments ?? {})) }];
    const result = method === 'initialize' ? { protocolVersion: params.protocolVersion } : { content };
    response.setHeader('content-type', 'text/event-stream');
    response.end(`data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

function casesOf(url) {
  const remote = (type, pagination, rest) => ({
    source: { type, url, records_path: 'data', pagination, ...rest },
  });
  const cursor = { type: 'cursor', next_path: 'next' };
  return {
    csv: { partition_column: 'at' },
    json: { source: { type: 'json', path: 'orders.json', records_path: 'data' } },
    lone: { source: { type: 'json', path: 'lone.jsonl' } },
    xlsx: { source: { type: 'xlsx', path: 'orders.xlsx' } },
    page: {
      ...remote('api', { type: 'page' }, { auth_conn_id: 'shop' }),
      watermark_column: 'Order ID',
      watermark_param: 'since',
    },
    offset: remote('api', { type: 'offset' }),
    cursor: remote('api', cursor),
    link: remote('api', { type: 'link' }),
    mcp: remote('mcp', cursor, { tool: 'orders' }),
    append: { load_mode: 'append', watermark_column: 'at' },
    overwrite: { load_mode: 'overwrite', partition_column: 'region' },
    spoiled: { source: { type: 'csv', path: 'spoiled.csv' } },
  };
}

test('Airflow imports each DAG, and its tasks load DuckDB', async () => {
  const asked = [];
  const cases = casesOf(await serveOrders(asked));
  const { cwd, fabric, output } = await ordersFabric({
    'orders.json': JSON.stringify({ data: ORDERS }),
    'lone.jsonl': `${JSON.stringify(ORDERS[0])}\n`,
    'spoiled.csv': ORDERS_CSV,
  });
  const env = {
    HOME: cwd,
    TZ: 'UTC',
    AIRFLOW_HOME: `${cwd}/airflow`,
    AIRFLOW__CORE__LOAD_EXAMPLES: 'false',
    AIRFLOW__USAGE_DATA_COLLECTION__ENABLED: 'false',
    AIRFLOW_CONN_SHOP: JSON.stringify({ conn_type: 'http', password: 'made-up' }),
    SCARF_ANALYTICS: 'false',
  };
  const python = (...args) => promisify(execFile)(serviceProgram('airflow', 'python'), args, { cwd, env });
  await python('-c', WRITE_WORKBOOK);
  mkdirSync(`${cwd}/dags`);
  for (const [name, changes] of Object.entries(cases)) {
    const params = { ...PARAMS, dag_id: name, ...changes };
    const inputs = params.source.url ? { sample: { json: { data: ORDERS } } } : {};
    const run = await fabric.run('ingest_to_lakehouse', { params, inputs });
    expect(run.errors, name).toEqual([]);
    writeFileSync(`${cwd}/dags/load_${name}.py`, await output(run, 'dag_code'));
  }
  writeFileSync(`${cwd}/spoiled.csv`, ORDERS_CSV.replace('10.5', 'ten'));
  await python(DRIVER, `${cwd}/dags`, 'report.json');

  const report = JSON.parse(readFileSync(`${cwd}/report.json`, 'utf8'));
  expect(report.errors).toEqual({});
  expect(report.dags.spoiled.error).toBe("1 values of 'amount' do not fit its type.");
  expect(report.dags.lone.loads[0].gold).toEqual([['north', 1, 10.5, 10.5, 10.5, 10.5]]);
  for (const name of Object.keys(cases).filter((name) => !['spoiled', 'lone'].includes(name))) {
    const { order, error, loads } = report.dags[name];
    expect.soft(error, name).toBeUndefined();
    if (error) continue;
    expect(order).toEqual({
      create_tables: ['extract_to_bronze'],
      extract_to_bronze: ['check_bronze'],
      check_bronze: ['load_silver'],
      load_silver: ['build_gold'],
      build_gold: [],
    });
    // Only a merge drops the first row of order 2, whose amount is 20.
    const south = cases[name].load_mode ? ['south', 2, 45, 22.5, 20, 25] : ['south', 1, 25, 25, 25, 25];
    for (const { gold } of loads) expect(gold, name).toEqual([['north', 2, 14.5, 7.25, 4, 10.5], south]);
    expect(loads[0].silver[0].slice(3, -1), name).toEqual([
      '2024-01-05 10:00:00+00:00',
      ...ODD_NAMES.map((odd) => `${odd}!`),
    ]);
    if (name !== 'overwrite') expect(loads[1].silver, name).toEqual(loads[0].silver);
  }
  expect(asked).toContainEqual({ page: '1', since: '3', authorization: 'Bearer made-up' });
});
