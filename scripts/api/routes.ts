import { join } from 'node:path';
import { stringify } from 'yaml';
import { serve } from '../../src/serve.ts';

/** What the server says of its routes, without the wording. `folder` is scratch space. */
export async function routesReport(folder: string): Promise<string> {
  const server = await serve({ port: 0, home: join(folder, 'home'), env: {} });
  try {
    const text = await (await fetch(`${server.url}/openapi.json`)).text();
    const { paths, components } = JSON.parse(text, withoutWording) as Record<string, unknown>;
    return stringify({ paths, components });
  } finally {
    await server.close();
  }
}

function withoutWording(key: string, value: unknown): unknown {
  return typeof value === 'string' && (key === 'description' || key === 'summary') ? undefined : value;
}
