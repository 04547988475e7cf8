export type { Exported } from './audit/bundle/exported.ts';
export type { Diff } from './audit/diff/diff.ts';
export { openRun, type StoredRun } from './audit/stored-run.ts';
export type { Trace } from './audit/trace/trace.ts';
export type { Verification, VerifyOptions } from './audit/verify/verification.ts';
export type { Why } from './audit/why/why.ts';
export type { Answer, Claim } from './core/contracts/answer.ts';
export type {
  EmbedOutcome,
  EmbedRequest,
  Message,
  Model,
  ModelCallOptions,
  ModelFailure,
  ModelOutcome,
  ModelReply,
  ModelRequest,
  ModelUsage,
  ToolCall,
} from './core/contracts/model.ts';
export type { RunEvent } from './core/contracts/events.ts';
export type { Program } from './core/contracts/program.ts';
export type {
  AgentRecord,
  InputRecord,
  Pending,
  ProgramResult,
  RunResult,
  RunStatus,
  StepRecord,
  Usage,
  ValueRecord,
} from './core/contracts/run.ts';
export type { Budget } from './core/contracts/settings.ts';
export type { ErrorCategory } from './core/errors/fabric-error.ts';
export { narrativeRecorder, type NarrativeRecorder } from './fabric/events/narrative-recorder.ts';
export { runEvents, type RunEvents } from './fabric/events/run-events.ts';
export { streamRun, type RunStream } from './fabric/events/stream-run.ts';
export { usageRecorder, type UsageRecorder } from './fabric/events/usage-recorder.ts';
export { loadFabric, type Fabric, type Input, type RunOptions } from './fabric/fabric.ts';
export type { ResumeOptions } from './fabric/run-options.ts';
export type { FabricOptions } from './fabric/workspace.ts';
export * from './pack-api.ts';
