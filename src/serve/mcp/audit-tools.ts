import { existsSync } from 'node:fs';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { openBundle } from '../../adapters/store/bundle/read.ts';
import { findRunId } from '../../adapters/store/runs.ts';
import { openRecord, type RunRecord } from '../../audit/record/open.ts';
import { failedWith } from '../../audit/verify/finding.ts';
import { verifyRecord } from '../../audit/verify/verify.ts';
import { explainNumber } from '../../audit/why/why.ts';
import { FabricError, under } from '../../core/errors/fabric-error.ts';
import type { Json } from '../../core/values/json.ts';
import { bounded } from './bounded.ts';
import { admitPath, type Confined } from './roots.ts';
import { defineTool, type McpTool } from './tool.ts';

const ROOM = 24_000;
const annotations = { readOnlyHint: true };
const runSchema = z.string().min(1).describe('A run\'s id, its start, "last", or the path of a bundle.');

export function whyTool(): McpTool {
  const description =
    "Shows where a number in a run's answer came from: its full value, the steps above it, its assumptions and its files.";
  const number = z
    .union([z.string(), z.number()])
    .describe('As the answer shows it, such as "5,076", or a reference such as "anova_1.result.n".');
  const args = z.strictObject({ run: runSchema, number });
  return defineTool({ name: 'why', description, annotations, args }, (given, { workspace }) =>
    jsonReply(explainNumber(recordNamed(workspace, given.run), String(given.number))),
  );
}

export function verifyTool(): McpTool {
  const description =
    'Computes a run again from its record, and compares bit for bit. Read `ok` in the result.';
  const head = z
    .string()
    .optional()
    .describe("The run's hash as it was kept elsewhere, to check it against.");
  const args = z.strictObject({ run: runSchema, head });
  return defineTool({ name: 'verify', description, annotations, args }, async (given, { workspace }) => {
    try {
      return jsonReply(
        await verifyRecord(recordNamed(workspace, given.run), workspace, { head: given.head }),
      );
    } catch (error) {
      if (!FabricError.is(error) || error.category !== 'journal') throw error;
      return jsonReply(failedWith(error));
    }
  });
}

/** What is no stored run is a path, and is held to the roots like any other. */
function recordNamed(workspace: Confined, ref: string): RunRecord {
  try {
    const id = findRunId(workspace.home, ref);
    if (id !== undefined) return openRecord(id, workspace);
    const file = admitPath(workspace, ref);
    if (existsSync(file)) return openBundle(file);
    const msg = `There is no run or bundle ${JSON.stringify(ref)}.`;
    throw FabricError.of('usage', { type: 'unknown_run', msg, hint: 'Give the run_id of an earlier call.' });
  } catch (error) {
    if (!FabricError.is(error) || error.category !== 'usage') throw error;
    throw new FabricError('usage', error.message, under(['run'], error.details));
  }
}

function jsonReply(whole: object): CallToolResult {
  const { value, cut } = bounded(whole as Json, ROOM);
  const structuredContent = { ...(value as object), ...(cut && { cut }) };
  return { content: [{ type: 'text', text: JSON.stringify(structuredContent) }], structuredContent };
}
