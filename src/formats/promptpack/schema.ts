import type { z } from 'zod';
import type * as pack from './read/pack-shape.ts';
import type * as prompt from './read/prompt-shape.ts';

export type {
  AgentStep,
  BranchStep,
  ParallelStep,
  Predicate,
  PromptStep,
  Step,
  ToolStep,
} from './read/composition-shape.ts';

/** A PromptPack, 1.0 to 1.5, with defaults filled in: a list or map that the file leaves out is empty. */
export type Pack = z.output<typeof pack.packShape>;
export type Tool = z.output<typeof pack.toolShape>;
export type Workflow = z.output<typeof pack.workflowShape>;
export type State = z.output<typeof pack.stateShape>;
export type Artifact = z.output<typeof pack.artifactShape>;
export type Skill = Pack['skills'][number];
export type Prompt = z.output<typeof prompt.promptShape>;
export type Variable = z.output<typeof prompt.variableShape>;
export type ModelParameters = z.output<typeof prompt.parametersShape>;
export type Media = z.output<typeof prompt.mediaShape>;
export type Validator = z.output<typeof prompt.validatorShape>;
export type Eval = z.output<typeof prompt.evalShape>;
