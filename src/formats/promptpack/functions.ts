import type { PureFunction } from '../../core/contracts/program.ts';
import { checkFunctions } from './checks/functions.ts';
import { COMPOSITION_FUNCTIONS } from './compositions/functions.ts';
import { attachments } from './prompts/media.ts';
import { render } from './prompts/render.ts';
import { workflowFunctions } from './workflow/functions.ts';

/** All that a pack's tree calls. Stored runs name them, so names and behaviour must stay. */
export const functions: Readonly<Record<string, PureFunction>> = {
  'promptpack.render': render,
  'promptpack.media': attachments,
  ...checkFunctions,
  ...workflowFunctions,
  ...COMPOSITION_FUNCTIONS,
};
