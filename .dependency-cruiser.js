/** Each folder may import only those listed before it. */
const LAYERS = [
  ...[
    'values',
    'errors',
    'json-schema',
    'expressions',
    'contracts',
    'plan',
    'runtime',
    'grounding',
    'context',
    'agents',
  ].map((name) => `core/${name}`),
  ...['specs', 'code', 'models', 'store', 'a2a', 'mcp', 'telemetry'].map((name) => `adapters/${name}`),
  'builder',
  'formats',
  'fabric',
  'eval',
  'audit',
  'authoring',
  'serve',
  'temporal',
  'cli',
];

const rule = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    ...LAYERS.slice(0, -1).map((layer, index) =>
      rule(
        `${layer.replace('/', '-')}-imports-a-later-layer`,
        { path: `^src/${layer}/` },
        { path: `^src/(${LAYERS.slice(index + 1).join('|')})/` },
      ),
    ),
    rule('no-cycles', {}, { circular: true }),
    rule('core-imports-no-node-module', { path: '^src/core/' }, { dependencyTypes: ['core'] }),
    rule('src-imports-no-pack', { path: '^src/' }, { path: '^domains/' }),
    rule('packs-use-the-public-api', { path: '^domains/' }, { path: '^src/', pathNot: '^src/index\\.ts$' }),
    rule(
      'packs-use-the-public-table-api',
      { path: '^domains/', pathNot: '^domains/table/' },
      { path: '^domains/table/', pathNot: '^domains/table/index\\.ts$' },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
