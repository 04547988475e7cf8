import type { ToolFunction } from '../../core/contracts/program.ts';
import type { FormatHost, FormatOptions } from '../format.ts';
import type { Chart } from './schema.ts';

export interface ChartLowering {
  chart: Chart;
  host: FormatHost;
  options: FormatOptions;
  /** Adds a function to the program's tools, for a `tool` node to call. */
  useTool(name: string, tool: ToolFunction): void;
}
