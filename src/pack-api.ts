// What packs import. Only this part of the package root enters their code hashes.
export type { ColumnProfile, ColumnType, Profile, View } from './core/contracts/artifact.ts';
export type {
  AnswerRule,
  ArtifactValues,
  Component,
  ComponentContext,
  Predict,
  Read,
  Skills,
} from './core/contracts/component.ts';
export type { ArtifactType, Pack, PlanningRules, Reader } from './core/contracts/pack.ts';
export type { Plan, PlanStep } from './core/contracts/plan.ts';
export { FabricError, type ErrorDetail, type ErrorReport } from './core/errors/fabric-error.ts';
export { nearNames, suggest } from './core/errors/suggest.ts';
export { compileExpression, type Compiled } from './core/expressions/compile.ts';
export type { ExpressionFunction, Term } from './core/expressions/term.ts';
export type { Json, JsonObject } from './core/values/json.ts';
