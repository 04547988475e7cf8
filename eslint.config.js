import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

const POWER = 'Powers differ in the last bit between Node versions: use @stdlib/math-base-special-pow.';
const LOCALE = 'The result would depend on the locale.';
const EFFECT = 'The core reaches the world only through the effect port.';

const unportable = [
  { selector: 'BinaryExpression[operator="**"]:not([right.value=2]):not([left.bigint])', message: POWER },
  { selector: 'AssignmentExpression[operator="**="]', message: POWER },
  { selector: 'MemberExpression[object.name="Math"][property.name="pow"]', message: POWER },
  { selector: 'MemberExpression[property.name=/^(localeCompare|toLocale.*)$/]', message: LOCALE },
];
const unbuildable = [
  {
    selector: 'ExportNamedDeclaration > VariableDeclaration[kind!="const"]',
    message: 'The build copies exports between chunks, so an importer would not see this change.',
  },
];
const impure = [
  { selector: 'MemberExpression[object.name="Math"][property.name="random"]', message: EFFECT },
  { selector: 'MemberExpression[object.name="Date"][property.name="now"]', message: EFFECT },
  { selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message: EFFECT },
];

export default defineConfig(
  { ignores: ['dist', '**/skills.d.ts', 'test/fixtures'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } },
    rules: {
      'no-eval': 'error',
      'no-new-func': 'error',
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['src/**/*.ts', 'domains/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      'no-restricted-syntax': ['error', ...unportable, ...unbuildable],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ['src/core/**/*.ts', 'domains/**/*.ts'],
    rules: { 'no-restricted-syntax': ['error', ...unportable, ...unbuildable, ...impure] },
  },
  {
    files: ['src/core/**/*.ts'],
    rules: {
      'no-restricted-globals': [
        'error',
        ...['process', 'fetch', 'crypto', 'structuredClone', 'setTimeout', 'Buffer', 'TextEncoder'].map(
          (name) => ({ name, message: EFFECT }),
        ),
      ],
    },
  },
);
