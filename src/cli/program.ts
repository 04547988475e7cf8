import { Command } from 'commander';
import { HEDDLE_VERSION } from '../adapters/code/installation.ts';
import { addAgents } from './commands/agents.ts';
import { addAsk } from './commands/ask.ts';
import { addCatalog } from './commands/catalog.ts';
import { addDiff } from './commands/diff.ts';
import { addEval } from './commands/eval.ts';
import { addExport } from './commands/export.ts';
import { addInspect } from './commands/inspect.ts';
import { addLint } from './commands/lint.ts';
import { addMcp } from './commands/mcp.ts';
import { addNew } from './commands/new.ts';
import { addReport } from './commands/report.ts';
import { addResume } from './commands/resume.ts';
import { addRun } from './commands/run.ts';
import { addRuns } from './commands/runs.ts';
import { addSave } from './commands/save.ts';
import { addServe } from './commands/serve.ts';
import { addTest } from './commands/test.ts';
import { addTrace } from './commands/trace.ts';
import { addTypes } from './commands/types.ts';
import { addVerify } from './commands/verify.ts';
import { addWhy } from './commands/why.ts';
import { addWorker } from './commands/worker.ts';
import { examples } from './flags.ts';

const COMMANDS = [
  addAsk,
  addRun,
  addResume,
  addInspect,
  addRuns,
  addTrace,
  addWhy,
  addVerify,
  addDiff,
  addSave,
  addExport,
  addReport,
  addCatalog,
  addAgents,
  addNew,
  addLint,
  addTest,
  addTypes,
  addEval,
  addServe,
  addWorker,
  addMcp,
];

const ENVIRONMENT = `
Environment:
  HEDDLE_BASE_URL  an OpenAI-compatible endpoint; without one, rules answer
  HEDDLE_API_KEY   its key
  HEDDLE_MODEL     the model's name there
  HEDDLE_HOME      where runs are kept (default: ./.heddle)

Exit status:
  0 ok, 1 partial or failed, 2 wrong usage or spec, 3 paused, 130 cancelled`;

export function createProgram(): Command {
  const program = new Command('heddle')
    .description('Ask questions of your files. Models plan and explain; only code computes.')
    .version(HEDDLE_VERSION, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'show this help')
    .helpCommand('help [COMMAND]', "show a command's help")
    .option('--fabric <DIR>', 'use this fabric (default: the nearest fabric.md, else the built-in one)')
    .option('--json', 'print one JSON object, on failure too')
    .configureHelp({ showGlobalOptions: true, subcommandTerm: withoutOptions })
    // Commander's errors are thrown instead, and reported like any other.
    .configureOutput({ outputError: () => {} })
    .exitOverride()
    .addHelpText(
      'after',
      examples(
        'heddle ask "Does body mass differ by species?" penguins.csv',
        'heddle run summary penguins.csv',
        'heddle catalog anova',
      ) + `\n${ENVIRONMENT}`,
    );
  for (const add of COMMANDS) add(program);
  return program;
}

function withoutOptions(command: Command): string {
  return `${command.name()} ${command.usage().replace('[options]', '').trim()}`.trim();
}
