export {
  agentCards,
  loadOrgChart,
  loadOrgCharts,
  loadPromptPack,
  type LoadOptions,
} from './fabric/documents/load-documents.ts';
export type { AgentCard } from './formats/agent-card.ts';
export { evalMetrics } from './formats/promptpack/checks/metrics.ts';
export { evalScores, type EvalScore } from './formats/promptpack/checks/scores.ts';
