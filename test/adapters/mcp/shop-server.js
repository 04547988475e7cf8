// An MCP server on the official SDK. Run as a program, it speaks over stdio and notes its pid in `pids`.
import { appendFileSync } from 'node:fs';
import process from 'node:process';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const said = (text) => ({ content: [{ type: 'text', text }] });
const ORDERS = '{"items": [{"Order ID": 1, "total": 9.5}, {"Order ID": 2, "total": null}]}';
const SCHEMAS = {
  stock: { properties: { sku: { type: 'string' } }, required: ['sku'] },
  unusable: { properties: { a: { $ref: '#/$defs/absent' } } },
};
const PAGE = 4;
/** Beyond 2^53, and yet JSON.stringify writes these very digits. */
export const LONG_ID = '1152921504606847000';

export function shopServer(heard = () => {}) {
  const tools = {
    stock: ({ sku }) => ({ content: [], structuredContent: { sku, count: 417 } }),
    ticket: () => ({ content: [], structuredContent: { id: Number(LONG_ID) } }),
    'orders.list': () => said(ORDERS),
    orders_list: () => said('the other one'),
    ['long'.repeat(20)]: () => said('long'),
    unusable: () => said('unusable'),
    say: ({ text, times = 1 }) => said(text.repeat(times)),
    refuse: ({ text }) => ({ ...said(text), isError: true }),
    photo: () => ({
      content: [...said('A shelf').content, { type: 'image', mimeType: 'image/png', data: 'AAAA' }],
    }),
    environment: () => ({ content: [], structuredContent: { ...process.env } }),
    hang: (_, { signal }) => new Promise(() => signal.addEventListener('abort', () => heard('cancelled'))),
    die: () => process.stderr.write('out of shelves', () => process.exit(1)) && new Promise(() => {}),
  };
  const server = new Server({ name: 'shop', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
    heard('list');
    const [names, from] = [Object.keys(tools), Number(params?.cursor ?? 0)];
    const page = names.slice(from, from + PAGE);
    return {
      tools: page.map((name) => ({ name, inputSchema: { type: 'object', ...SCHEMAS[name] } })),
      ...(from + PAGE < names.length && { nextCursor: String(from + PAGE) }),
    };
  });
  server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) => {
    heard(params.name);
    if (!Object.hasOwn(tools, params.name)) throw new Error('No such tool');
    return tools[params.name](params.arguments, extra);
  });
  return server;
}

if (process.argv[2] === '--stdio') {
  appendFileSync('pids', `${process.pid}\n`);
  await shopServer().connect(new StdioServerTransport());
}
