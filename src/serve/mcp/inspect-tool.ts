import { z } from 'zod';
import { describeHandle } from '../../core/agents/prompts/inputs.ts';
import { clip, section, sections } from '../../core/agents/prompts/layout.ts';
import { own } from '../../core/values/json.ts';
import { readBytes } from '../../fabric/handlers/load.ts';
import { pathSchema, readFiles, readOptionsSchema } from './files.ts';
import { defineTool, type McpTool } from './tool.ts';

const ROOM = 12_000;

/** It shows what a planner is shown of a file, and so rows only if `llm.sample_rows` allows. */
export function inspectTool(): McpTool {
  const description =
    "Shows how a file is read, and a table's columns with their types, ranges and levels. Call it before you name columns.";
  const args = z.strictObject({
    path: pathSchema,
    options: readOptionsSchema.optional(),
    about: z
      .string()
      .optional()
      .describe('For a wide table: the names or the topic of the columns to describe.'),
  });
  const definition = { name: 'inspect', description, annotations: { readOnlyHint: true }, args };
  return defineTool(definition, async ({ about = '', ...file }, { workspace }) => {
    const { code, specs } = workspace;
    const { name, bytes, options } = readFiles(workspace, [['path', file]], []).get('path')!;
    const reading = await readBytes(code, specs.spec.limits, { name, file: name, options }, bytes);
    const { type, value, format, notes, warnings } = reading;
    const kind = own(code.types, type);
    const profile = describeHandle({ type, hash: '', profile: kind?.profile?.(value) ?? {} }, about, ROOM);
    const { sample_rows: sampleRows } = specs.spec.llm;
    const view = sampleRows > 0 ? kind?.view?.(value, sampleRows) : undefined;
    const rows = view?.kind === 'table' ? clip(JSON.stringify(view.rows), ROOM) : '';
    const settings = { format, ...reading.settings };
    const text = sections(
      `${name}: ${profile}`,
      section('First rows', rows),
      section('Read with these options', JSON.stringify(settings)),
      section('Notes', [...notes, ...warnings].join('\n')),
    );
    return { content: [{ type: 'text', text }] };
  });
}
