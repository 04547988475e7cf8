import type { Formula } from '../../core/contracts/formula.ts';
import type { PlanNode } from '../../core/contracts/plan-tree.ts';
import type { ToolFunction } from '../../core/contracts/program.ts';
import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import type { FormatHost, FormatOptions } from '../format.ts';
import type { Pack } from './schema.ts';

/** What every part of a pack's lowering shares. It sees only what the chosen entry can reach. */
export interface PackLowering {
  pack: Pack;
  host: FormatHost;
  options: FormatOptions;
  /** Whether the message is the query of a model that delegated, and not the user's. */
  isDelegated: boolean;
  /** Adds a function to the program's tools, for a `tool` node of that name. */
  useTool(name: string, fn: ToolFunction): void;
  /** Notes that a component is bound, which may read the run's inputs. */
  useComponent(): void;
  /** Something that stops the run before it starts. Lowering goes on, so that all are told at once. */
  report(problem: ErrorDetail): void;
  warn(warning: ErrorDetail): void;
  /** Has a prompt's variables checked before the run, but for those that the run itself supplies. */
  usePrompt(key: string, supplied: readonly string[]): void;
  /** An agent member's work on a message, or undefined where delegation has reached its bound. */
  delegate(member: string, message: Formula): PlanNode | undefined;
}
