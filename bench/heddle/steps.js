import * as flows from './flows.js';
import { runnerOf } from './runner.js';

const read = ({ output }) => output;

export async function chain({ steps, folder }) {
  return { run: await runnerOf(flows.chainOf(steps), folder, { payload: 0 }), read };
}

export async function fanOut({ steps, folder }) {
  const payload = Array.from({ length: steps }, (_, index) => index);
  return { run: await runnerOf(flows.fanOut(), folder, { payload }), read };
}
