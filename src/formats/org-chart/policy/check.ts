import { RE2JS, RE2JSException } from 're2js';
import type { ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { suggest } from '../../../core/errors/suggest.ts';
import { own, type Key } from '../../../core/values/json.ts';
import type { Findings, FormatOptions } from '../../format.ts';
import type { Chart, Oracle, Role } from '../schema.ts';
import { oraclesOf, thresholdsOf } from './policy.ts';

const MAX_PATTERN_LENGTH = 1000;

/** The keys that each type of oracle acts on. */
const ORACLE_KEYS: Record<string, string[]> = {
  command: ['run', 'cwd', 'timeoutMs', 'passConfidence', 'failConfidence', 'scorePattern'],
  agent: ['role', 'rubric'],
  history: ['halfLifeDays', 'minRuns', 'maxRuns'],
};

type Finding = ErrorDetail & { isProblem?: true };

/** What is wrong with a chart's thresholds, oracles, routing and escalation. */
export function checkPolicy(chart: Chart, options: FormatOptions = {}): Findings {
  const found = Object.entries(chart.structure.roles).flatMap(([name, role]) => [
    ...checkRole(chart, role, ['structure', 'roles', name], options),
  ]);
  const findings: Findings = { problems: [], warnings: [] };
  for (const { isProblem, ...detail } of [...found, ...checkRouting(chart)])
    findings[isProblem ? 'problems' : 'warnings'].push(detail);
  return findings;
}

function* checkRole(chart: Chart, role: Role, loc: Key[], options: FormatOptions): Iterable<Finding> {
  const { accept = 1, retryBelow, escalateBelow = 0 } = thresholdsOf(role) ?? {};
  if (escalateBelow > (retryBelow ?? accept) || (retryBelow ?? 0) > accept) {
    const hint = 'Keep escalateBelow <= retryBelow <= accept.';
    yield {
      loc: [...loc, 'confidence'],
      type: 'threshold_order',
      msg: 'The thresholds are out of order.',
      hint,
    };
  }
  const { verify } = role;
  if (verify && 'combine' in verify && (verify.combine ?? 'min') !== 'min') {
    const msg = `The lowest score counts, as in Parallax: ${JSON.stringify(verify.combine)} is not acted on.`;
    yield { loc: [...loc, 'verify', 'combine'], type: 'ignored_key', msg };
  }
  for (const { oracle, at } of oraclesOf(role)) {
    const place = [...loc, 'verify', ...at];
    yield* checkKeys(oracle, place);
    if (oracle.type === 'command') yield* checkCommand(oracle, place, options);
    if (oracle.type !== 'agent') continue;
    if (oracle.role !== undefined) yield* checkName(chart, oracle.role, [...place, 'role']);
    else if (role.reportsTo === undefined) {
      const msg = 'This oracle has no reviewer, so it gives no score.';
      yield {
        loc: place,
        type: 'no_reviewer',
        msg,
        hint: 'Give it a "role", or give the role a "reportsTo".',
      };
    }
  }
}

function* checkKeys({ type, ...rest }: Oracle, loc: Key[]): Iterable<Finding> {
  const known = own(ORACLE_KEYS, type);
  if (!known) {
    const msg = `There is no oracle of type "${type}", so it gives no score.`;
    yield {
      loc: [...loc, 'type'],
      type: 'unknown_oracle',
      msg,
      hint: suggest(type, Object.keys(ORACLE_KEYS)),
    };
    return;
  }
  for (const key of Object.keys(rest).filter((name) => !known.includes(name))) {
    const msg = `Heddle's ${type} oracle does not act on "${key}".`;
    yield { loc: [...loc, key], type: 'ignored_key', msg, hint: suggest(key, known) };
  }
}

function* checkCommand({ run, scorePattern }: Oracle, loc: Key[], options: FormatOptions): Iterable<Finding> {
  if (!run?.trim())
    yield { loc: [...loc, 'run'], type: 'missing', msg: 'A command oracle needs "run".', isProblem: true };
  else if (options.allowCommands !== true) {
    const msg = `The command ${JSON.stringify(run)} is skipped, and gives no score.`;
    const hint = 'If you trust it, pass --allow-commands (allowCommands in the library).';
    yield { loc: [...loc, 'run'], type: 'command_skipped', msg, hint };
  }
  if (run && /\$\{\s*(?:input\b|step_\d)/.test(run)) {
    const msg = 'References are not filled in here: the shell gets the command as it is written.';
    yield { loc: [...loc, 'run'], type: 'ignored_reference', msg, hint: 'Only "cwd" takes references.' };
  }
  const fault = scorePattern === undefined ? undefined : faultInPattern(scorePattern);
  if (!fault) return;
  const hint =
    'It is an RE2 pattern, with no lookaround or backreference, that captures passed and then failed.';
  const isFatal = options.allowCommands === true && !fault.compiles;
  yield {
    loc: [...loc, 'scorePattern'],
    type: 'invalid_pattern',
    msg: fault.msg,
    hint,
    ...(isFatal && { isProblem: true }),
  };
}

function faultInPattern(pattern: string): { msg: string; compiles: boolean } | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH)
    return { msg: `The pattern has more than ${MAX_PATTERN_LENGTH} characters.`, compiles: false };
  try {
    if (RE2JS.compile(pattern).groupCount() >= 2) return undefined;
    return { msg: 'The pattern has fewer than two groups, so the exit status decides.', compiles: true };
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    return { msg: `The pattern is not valid: ${error.message}.`, compiles: false };
  }
}

function* checkRouting(chart: Chart): Iterable<Finding> {
  const { routing, escalation } = chart.structure;
  for (const [index, { from, to, priority }] of routing.entries()) {
    const loc = ['structure', 'routing', index];
    for (const name of from) if (name !== '*') yield* checkName(chart, name, [...loc, 'from']);
    for (const name of to) yield* checkName(chart, name, [...loc, 'to']);
    const msg = 'Heddle does not act on "priority": the first rule that matches is taken.';
    if (priority !== undefined) yield { loc: [...loc, 'priority'], type: 'ignored_key', msg };
  }
  for (const [topic, name] of Object.entries(escalation?.topicRoutes ?? {}))
    yield* checkName(chart, name, ['structure', 'escalation', 'topicRoutes', topic]);
}

function* checkName({ structure: { roles } }: Chart, name: string, loc: Key[]): Iterable<Finding> {
  if (own(roles, name)) return;
  const hint = suggest(name, Object.keys(roles));
  yield { loc, type: 'unknown_role', msg: `There is no role "${name}".`, hint, isProblem: true };
}
