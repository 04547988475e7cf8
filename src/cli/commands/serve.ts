import type { Command } from 'commander';
import type { ServeFlags } from '../arguments/serve-options.ts';
import { addBindFlag, addEngineFlag, addHostFlags, collect, examples } from '../flags.ts';

export function addServe(program: Command): void {
  const command = program
    .command('serve')
    .summary('serve the fabric over HTTP, with a page and A2A')
    .description(
      'Serve the fabric over HTTP. With HEDDLE_TOKEN set, requests must carry it as a bearer token.',
    )
    .option('--port <N>', 'the port; 0 takes any free one (default: 8080)')
    .option('--host <H>', 'the address; any but loopback needs HEDDLE_TOKEN (default: 127.0.0.1)')
    .option('--allow-host <NAME>', "also answer to this Host, such as a proxy's", collect)
    .option('--allow-origin <URL>', 'also take requests from pages of this origin', collect)
    .option('--root <DIR>', 'let runs name paths under this folder', collect)
    .option('--workflow <FILE[#export]>', 'offer a workflow by its name', collect)
    .option('--document <FILE[#name]>', "offer a PromptPack or an org-chart by its file's stem", collect);
  addBindFlag(addHostFlags(addEngineFlag(command)))
    .option('--max-running <N>', 'runs at once (default: 16)')
    .option('--max-queued <N>', 'runs that may wait (default: 1000)')
    .option('--max-upload <SIZE>', 'the largest upload (default: 100MiB)')
    .option('--max-json <SIZE>', 'the largest other body (default: 4MiB)')
    .option('--threads <N>', 'threads that compute (default: one a core, at least 2)')
    .option('--step-timeout <SECONDS>', 'how long a step may compute (default: 60)')
    .option('--thread-memory <SIZE>', "each thread's heap (default: 2GiB)")
    .addHelpText(
      'after',
      examples(
        'heddle serve',
        'heddle serve --port 0 --workflow flows.ts#refund --document support.pack.json',
      ),
    )
    .action(async () => {
      const { serveUntilStopped } = await import('../actions/serve.ts');
      process.exitCode = await serveUntilStopped(command.optsWithGlobals<ServeFlags>());
    });
}
