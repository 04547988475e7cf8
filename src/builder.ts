export type { ToolContext } from './core/contracts/program.ts';
