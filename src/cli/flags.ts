import { Option, type Command } from 'commander';

/** Accepted before or after any command. */
export interface GlobalFlags {
  fabric?: string;
  json?: boolean;
}

export interface EngineFlags {
  engine?: 'embedded' | 'temporal';
}

/** Accepted by every command that starts a run. */
export interface RunFlags extends GlobalFlags, EngineFlags {
  input?: string[];
  read?: string[];
  out?: string[];
  budget?: string[];
  asOf?: string;
  conversation?: string;
  tenant?: string;
  cache: boolean;
}

export interface PruneFlags extends GlobalFlags {
  keep?: string;
  olderThan?: string;
  conversations?: boolean;
  cache?: boolean;
  dryRun?: boolean;
}

export interface WhyFlags extends GlobalFlags {
  rows?: string | true;
  step?: string;
}

export interface TraceFlags extends GlobalFlags {
  all?: boolean;
  calls?: boolean;
  call?: string;
}

export interface EvalFlags extends GlobalFlags {
  minScore?: string;
  repeat?: string;
}

export interface ExportFlags extends GlobalFlags {
  input?: string;
  out?: string;
}

export interface VerifyFlags extends GlobalFlags {
  input?: string[];
  head?: string;
  workflow?: string;
}

/** What the host lends to a PromptPack or an org-chart, and what it wants back. */
export interface DocumentFlags {
  tools?: string;
  bind?: string[];
  allowCommands?: boolean;
  seed?: string;
  metrics?: string;
}

export interface LintFlags extends GlobalFlags, DocumentFlags {
  plan?: boolean;
}

export interface WorkerFlags extends GlobalFlags, DocumentFlags {
  concurrency?: string;
}

export interface ResumeFlags extends GlobalFlags, EngineFlags, DocumentFlags {
  answer?: string;
  question?: string;
  workflow?: string;
  out?: string[];
  cache: boolean;
}

export function addRunFlags(command: Command): Command {
  return addEngineFlag(addOutFlag(command))
    .option('--input <name=FILE>', 'give a file under a name of your choice', collect)
    .option('--read <name.option=VALUE>', 'say how to read a file; with one file, option=VALUE', collect)
    .option('--budget <name=VALUE>', 'cap the run, such as max_tokens=20000', collect)
    .option('--as-of <YYYY-MM-DD>', 'the date that "last quarter" counts from (default: today)')
    .option('--conversation <ID>', 'start or continue a conversation, with its files and answers')
    .option('--tenant <ID>', 'whose memory and conversations the run may use')
    .option('--no-cache', 'compute every step again');
}

export function addEngineFlag(command: Command): Command {
  const help = 'where runs are carried out: here (the default), or by "heddle worker"';
  return command.addOption(new Option('--engine <NAME>', help).choices(['embedded', 'temporal']));
}

export function addOutFlag(command: Command): Command {
  const help = 'write the result: .csv, .tsv, .xlsx, .parquet, .json, .svg, .html (the report) or a folder';
  return command.option('--out <[name=]PATH>', help, collect);
}

export function addWorkflowFlag(command: Command): Command {
  return command.option(
    '--workflow <FILE[#export]>',
    "the module of the run's workflow, which is loaded and so must be trusted",
  );
}

export function addHostFlags(command: Command): Command {
  return command
    .option('--tools <MODULE>', "a PromptPack's tools, validators and evals, as named exports")
    .option('--allow-commands', "let an org-chart's command oracles run");
}

export function addBindFlag(command: Command): Command {
  return command.option(
    '--bind <tool=NAME>',
    "bind a PromptPack's tool to a component or an export",
    collect,
  );
}

export function addMetricsFlag(command: Command): Command {
  return command.option('--metrics <FILE>', "write a PromptPack's eval scores as Prometheus text");
}

/** Lets a flag be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function examples(...lines: string[]): string {
  return ['\nExamples:', ...lines].join('\n  ');
}
