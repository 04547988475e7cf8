import { request } from 'node:http';

/** `fetch` tidies a path and sets Host itself. This sends both as written, and `chunks` with no length. */
export function raw(url, path, { method = 'GET', headers = {}, chunks = [] } = {}) {
  const { hostname, port } = new URL(url);
  return new Promise((resolve, reject) => {
    const sent = request({ hostname, port, path, method, headers, agent: false }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, body: text && JSON.parse(text) });
    });
    sent.on('error', reject);
    for (const chunk of chunks) sent.write(chunk);
    sent.end();
  });
}

export const refusalOf = ({ status, body }) => `${status} ${body.details?.[0]?.type}`;

export function eventsIn(text) {
  return [...text.matchAll(/^event: (\w+)\ndata: (.*)\nid: (\d+)$/gm)].map(([, type, data, id]) => ({
    id: Number(id),
    type,
    data: JSON.parse(data),
  }));
}
