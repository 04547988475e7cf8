import { PACKAGE_DIR } from '../../src/adapters/code/installation.ts';
import { loadSpecs } from '../../src/adapters/specs/load.ts';
import type { ParamSpec, Port, Skill } from '../../src/core/contracts/skill.ts';

const INTRODUCTION = `<!-- Written by \`npm run catalogue\`. Change the SKILL.md files, not this page. -->
# The catalogue

These skills are built in. \`heddle catalog NAME\` shows one's whole contract and its guidance.

A param in bold is required, and \`=\` gives a default. A port with \`?\` is optional. Every skill also has
the output \`result\`.`;

const TABLE_HEAD = '| Skill | Does | Params | Inputs → outputs |\n|---|---|---|---|';

/** The text of `docs/reference/catalogue.md`. */
export function cataloguePage(): string {
  const { drafts } = loadSpecs({ builtInDir: PACKAGE_DIR, cwd: PACKAGE_DIR, env: {} });
  const skills = Object.values(drafts.skills).sort((a, b) => (a.name < b.name ? -1 : 1));
  const sections = [...new Set(skills.map(({ domain }) => domain))].sort().map((domain) => {
    const rows = skills.filter((skill) => skill.domain === domain).map(rowOf);
    return [`## ${domain}\n`, TABLE_HEAD, ...rows].join('\n');
  });
  return `${[INTRODUCTION, ...sections].join('\n\n')}\n`;
}

function rowOf({ name, runtime, description, params, inputs, outputs }: Skill): string {
  const cells = [
    `\`${name}\`${runtime === 'code' ? '' : ` (${runtime})`}`,
    description,
    Object.entries(params).map(paramOf).join(', '),
    [portsOf(inputs), portsOf(outputs) && `→ ${portsOf(outputs)}`].join(' '),
  ];
  return `| ${cells.map((cell) => cell.replace(/\s+/g, ' ').replaceAll('|', '\\|').trim()).join(' | ')} |`;
}

function paramOf([name, { required, default: value }]: [string, ParamSpec]): string {
  if (required === true) return `**\`${name}\`**`;
  if (value === undefined || value === null) return `\`${name}\``;
  return `\`${name}=${typeof value === 'string' ? value : JSON.stringify(value)}\``;
}

function portsOf(ports: Record<string, Port>): string {
  return Object.entries(ports)
    .map(([name, { required }]) => `\`${name}${required ? '' : '?'}\``)
    .join(', ');
}
