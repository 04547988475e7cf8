import { createRequire } from 'node:module';
import { onTestFinished } from 'vitest';
import { startHeddle } from './cli.ts';
import { ECHO, SALES } from './fabric.ts';
import { tempFolder } from './files.ts';

const FILES = { 'fabric.md': '---\nroot: analyst\n---\n', 'sales.csv': SALES, ...ECHO };

/** The built one, whose threads start in a moment. From source, each would compile all that it imports. */
export const serve = (options) => createRequire(import.meta.url)('../../dist/src/serve.js').serve(options);

/** Calls to a server, with its token if it has one. */
export function clientOf(url, token = undefined) {
  const send = (path, init = {}) =>
    fetch(url + path, {
      ...init,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...init.headers },
    });
  const answered = async (response) => ({
    status: response.status,
    headers: response.headers,
    body: await response.json(),
  });
  return {
    url,
    send,
    get: (path, headers = {}) => send(path, { headers }).then(answered),
    post: (path, body = {}, headers = {}) =>
      send(path, {
        method: 'POST',
        body: JSON.stringify(body),
        headers: { 'content-type': 'application/json', ...headers },
      }).then(answered),
    /** Gives the input's id. */
    async upload(name, body) {
      const response = await send(`/inputs?name=${encodeURIComponent(name)}`, { method: 'POST', body });
      if (!response.ok) throw new Error(await response.text());
      return (await response.json()).id;
    },
  };
}

/** A server in this process, over a folder like `testFabric`'s. `options` are those of `serve`. */
export async function testServer(files = {}, options = {}, atEnd = onTestFinished) {
  let removeFolder;
  const cwd = tempFolder({ ...FILES, ...files }, (remove) => (removeFolder = remove));
  const starting = serve({ cwd, env: {}, port: 0, ...options });
  atEnd(async () => {
    await (await starting.catch(() => undefined))?.close();
    removeFolder();
  });
  const server = await starting;
  return { ...clientOf(server.url, options.token), cwd, close: () => server.close() };
}

/** The built `heddle serve --port 0`, until the test ends. */
export async function cliServer(args = [], { cwd = tempFolder(FILES), env = {} } = {}) {
  const { child, finished } = startHeddle(['serve', '--port', '0', ...args], { cwd, env });
  let printed = '';
  const url = await new Promise((resolve, reject) => {
    child.stdout.on('data', (chunk) => {
      const [found] = /http:\/\/\S+:\d+(?=\D)/.exec((printed += chunk)) ?? [];
      if (found) resolve(found);
    });
    void finished.then(({ stderr }) => reject(new Error(`The server did not start.\n${stderr}`)));
  });
  return { ...clientOf(url, env.HEDDLE_TOKEN), cwd, child, finished };
}
