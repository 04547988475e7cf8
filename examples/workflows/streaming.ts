import { narrativeRecorder, runEvents, streamRun, usageRecorder, type Fabric, type RunOptions } from 'heddle';
import { llm, workflow, z } from 'heddle/builder';

const newsletter = workflow({ name: 'newsletter', payload: z.object({ news: z.string() }) })
  .step('story', llm({ system: "Write this up in a sentence for a tool library's newsletter." }))
  .step('headline', llm({ system: 'Give this story a headline.' }))
  .build();

export default newsletter;

/** Writes each token and each step's result as it comes, and then what the recorders saw. */
export async function watch(
  fabric: Fabric,
  options: RunOptions & { payload: { news: string } },
  write: (text: string) => void,
) {
  const run = streamRun((onEvent) => fabric.run(newsletter, { ...options, onEvent }));
  const events = runEvents();
  const usage = usageRecorder();
  const narrative = narrativeRecorder();
  events.attach(usage);
  events.attach(narrative);
  events.on('token', ({ text }) => write(text));
  events.on('step_finished', ({ path, result }) => write(`\n[${path}] ${JSON.stringify(result)}\n`));

  for await (const event of run) events(event);

  write(`${narrative.lines().join('\n')}\nModel calls: ${usage.total().llm_calls}\n`);
  return run.result;
}
