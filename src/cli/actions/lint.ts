import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { isFile, isFolder, selfAndAncestors, subfolders } from '../../adapters/specs/folders.ts';
import { describeDetail, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { own } from '../../core/values/json.ts';
import { lintFabric } from '../../fabric/lint.ts';
import { openWorkspace, type Workspace } from '../../fabric/workspace.ts';
import { documentOptionsOf } from '../arguments/document-options.ts';
import { usageError } from '../arguments/usage-error.ts';
import { EXIT_STATUS } from '../exit-status.ts';
import type { LintFlags } from '../flags.ts';
import { closingLine, countDocuments, type Checked } from '../output/checked.ts';
import { withShortPath } from '../output/problems.ts';
import { print, printJson } from '../output/streams.ts';
import { printable, styleOf } from '../output/style.ts';

const PARTS = new Set(['skills', 'agents', 'domains', 'config']);
const PLAN_FILE = /\.(?:json|ya?ml|prism|promptpack|[cm]?[jt]s)$|#[^#/\\]+$/i;

interface Place {
  file?: string | undefined;
}

interface Report {
  problems: ErrorDetail[];
  warnings: ErrorDetail[];
  checked: Checked & { skills: number; agents: number };
  /** The names of the plain skills that loaded as guidance, if any did. */
  agent_skills?: string[];
}

export async function lint(path: string | undefined, flags: LintFlags): Promise<number> {
  if (flags.plan && path === undefined)
    throw usageError(
      'missing',
      '--plan needs a target.',
      'Name a pipeline, a plan.json or a module of workflows.',
    );
  if (path !== undefined && (flags.plan || (PLAN_FILE.test(path) && !isFolder(path)))) {
    const { lintTarget } = await import('./lint-trees.ts');
    const target = basename(path) === 'SKILL.md' ? basename(dirname(resolve(path))) : path;
    return lintTarget(target, flags.plan ?? false, flags);
  }
  const report = path === undefined ? await check(flags.fabric) : await checkPath(path, flags);
  if (flags.json) printJson(report);
  else printReport(report);
  return report.problems.length > 0 ? EXIT_STATUS.usage : EXIT_STATUS.ok;
}

async function checkPath(given: string, flags: LintFlags): Promise<Report> {
  const { fabric } = flags;
  const path = resolve(given);
  if (!existsSync(path)) throw usageError('file_not_found', `There is no file or folder "${given}".`);
  const report = (await checkPart(path, fabric)) ?? (await checkEachFolder(path, fabric));
  const whole = isFolder(path) ? await withDocuments(report, path, flags) : report;
  if (whole) return whole;
  const hint =
    'Name a fabric.md, a skills/<name>/SKILL.md, an agents/<name>/AGENT.md, a PromptPack, an org-chart, or a folder of them.';
  throw usageError('nothing_to_lint', `No fabric, skill or agent was found at "${given}".`, hint);
}

/** Adds the folder's PromptPacks and org-charts. */
async function withDocuments(
  report: Report | undefined,
  dir: string,
  flags: LintFlags,
): Promise<Report | undefined> {
  const { lintDocumentsUnder } = await import('../../fabric/lint/documents.ts');
  const workspace = await openWorkspace({ dir: isFabric(dir) ? dir : flags.fabric });
  const linted = await lintDocumentsUnder(workspace, dir, documentOptionsOf(flags));
  if (linted.length === 0) return report;
  const all = [...(report ? [report] : []), ...linted];
  return {
    ...report,
    problems: all.flatMap(({ problems }) => problems),
    warnings: all.flatMap(({ warnings }) => warnings),
    checked: { skills: 0, agents: 0, ...report?.checked, ...countDocuments(linted) },
  };
}

/** A part is checked within its fabric, since it may name the other parts. */
async function checkPart(path: string, fabric: string | undefined): Promise<Report | undefined> {
  if (isFabric(path)) return check(path);
  for (const dir of fabric === undefined ? fabricsAround(path) : [fabric]) {
    const report = await check(dir, path);
    const { problems, warnings, checked, agent_skills: guidance = [] } = report;
    if (problems.length + warnings.length + checked.skills + checked.agents + guidance.length > 0)
      return report;
  }
  return undefined;
}

/** For a folder that holds several packs or fabrics side by side. */
async function checkEachFolder(path: string, fabric: string | undefined): Promise<Report | undefined> {
  if (isFile(path)) return undefined;
  const total: Report = { problems: [], warnings: [], checked: { skills: 0, agents: 0 } };
  let hasFound = false;
  for (const folder of subfolders(path, total)) {
    const report = await checkPart(folder, fabric);
    if (!report) continue;
    hasFound = true;
    total.problems.push(...report.problems);
    total.warnings.push(...report.warnings);
    total.checked.skills += report.checked.skills;
    total.checked.agents += report.checked.agents;
    if (report.agent_skills) (total.agent_skills ??= []).push(...report.agent_skills);
  }
  return hasFound ? total : undefined;
}

function isFabric(path: string): boolean {
  return (
    basename(path) === 'fabric.md' ||
    ['fabric.md', 'config/fabric.md'].some((file) => isFile(join(path, file)))
  );
}

/** The folders that may be the fabric of `path`, the likeliest first. */
function fabricsAround(path: string): Set<string> {
  const folders = [...selfAndAncestors(isFile(path) ? dirname(path) : path)];
  const declared = folders.filter(isFabric).slice(0, 1);
  const implied = folders.filter((folder) => PARTS.has(basename(folder))).map(dirname);
  return new Set([...declared, ...implied.slice(0, 2), folders[0]!]);
}

async function check(dir: string | undefined, only?: string): Promise<Report> {
  const workspace = await openWorkspace({ dir });
  const { problems, warnings } = await lintFabric(workspace);
  const isWanted = ({ file }: Place): boolean =>
    only === undefined || `${file}${sep}`.startsWith(join(only, sep));
  const guidance = workspace.specs.agentSkills.filter(isWanted).map(({ name }) => name);
  return {
    ...(guidance.length > 0 && { agent_skills: guidance }),
    problems: problems.filter(isWanted),
    warnings: warnings.filter(isWanted),
    checked: {
      skills: skillPlaces(workspace).filter(isWanted).length,
      agents: agentPlaces(workspace).filter(isWanted).length,
    },
  };
}

function skillPlaces({ specs }: Workspace): Place[] {
  const names = Object.keys({ ...specs.drafts.skills, ...specs.brokenSkills });
  return names.map((name) => own(specs.skillLocations, name) ?? {});
}

function agentPlaces({ specs }: Workspace): Place[] {
  const names = Object.keys({ ...specs.drafts.agents, ...specs.brokenAgents });
  return names.map((name) => specs.locate('agent', name, { loc: [], type: '', msg: '' }));
}

function printReport({ problems, warnings, checked, agent_skills: guidance }: Report): void {
  const style = styleOf(process.stdout);
  const describe = (detail: ErrorDetail): string => printable(describeDetail(withShortPath(detail)));
  for (const problem of problems) print(describe(problem));
  for (const warning of warnings) print(`${style.yellow('Warning:')} ${describe(warning)}`);
  if (problems.length + warnings.length > 0) print('');
  if (guidance) print(printable(`Agent Skills, as guidance only: ${guidance.join(', ')}.`));
  print(closingLine(checked, { problems, warnings }, style));
}
