import type { Basis } from '../../core/contracts/answer.ts';
import type { ImageView } from '../../core/contracts/artifact.ts';
import type { Message, ModelUsage } from '../../core/contracts/model.ts';
import type { InputRecord, Pending, RunStatus, StepStatus, Usage } from '../../core/contracts/run.ts';
import type { ErrorDetail, ErrorReport } from '../../core/errors/fabric-error.ts';
import type { Json, JsonObject } from '../../core/values/json.ts';

/** All that a report shows, as plain JSON. An `id` is ours, and safe as an element's id. */
export interface Report {
  run: RunSummary;
  answer: { text: string; claims: ReportClaim[] };
  /** What a paused run waits for. */
  pending: Pending[];
  /** What a program was given. */
  payload: Json;
  errors: ErrorReport[];
  warnings: string[];
  assumptions: string[];
  charts: Chart[];
  graph: Graph;
  inputs: ReportInput[];
  steps: ReportStep[];
  timeline: Lane[];
  repairs: Repair[];
  calls: ModelCall[];
  usage: Usage;
}

export interface RunSummary {
  id: string;
  /** The name of the bundle that the run was read from. */
  bundle?: string;
  head: string;
  title: string;
  /** `unfinished` when the journal has no closing line: the run crashed, or is still going. */
  status: RunStatus | 'unfinished';
  startedAt: string;
  asOf: string;
  ms: number;
  versions: string[];
}

export interface ReportClaim {
  /** As the reader sees it, without Markdown's escapes. */
  text: string;
  start: number;
  end: number;
  value: Json;
  basis: Basis;
  ref: string | null;
  path: string | null;
  /** The id of the step that holds the value. */
  step: string | null;
  /** The ids of the inputs and steps that it stands on, in the run's order. */
  lineage: string[];
}

export interface ReportInput extends Omit<InputRecord, 'type'> {
  id: string;
  bytes: number;
  /** Null when it was not read. */
  type: string | null;
  earlierRun: string | null;
}

export interface ReportStep {
  id: string;
  name: string;
  path: string;
  /** The skill that ran, or else the kind of work, such as `tool lookup`. */
  component: string;
  version: string | null;
  /** The package and hash of the code that ran. */
  code: string | null;
  status: StepStatus;
  params: JsonObject;
  /** Such as `344 → 12 rows`. */
  rows: string | null;
  ms: number | null;
  cached: boolean;
  error: ErrorReport | null;
  tables: ResultTable[];
  earlierRun: string | null;
}

export interface ResultTable {
  caption: string;
  /** Empty for a list of names and values. */
  columns: string[];
  /** Each row starts with its name. */
  rows: Cell[][];
  /** Says what was left out. */
  note: string | null;
}

export interface Cell {
  text: string;
  isNumber?: boolean;
  /** The positions, among the answer's claims, of those that cite it. */
  claims?: number[];
}

export interface Chart {
  path: string;
  image: ImageView;
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface GraphNode {
  id: string;
  /** The ids of all the steps that it stands for. */
  steps?: string[];
  kind: 'input' | 'step' | 'agent';
  title: string;
  detail: string;
  status: string;
  group: string | null;
}

export interface GraphGroup {
  id: string;
  title: string;
  group: string | null;
}

export interface GraphEdge {
  from: string;
  to: string;
  /** Whether an artifact flows along it, or a value that is read, or one only follows the other. */
  kind: 'data' | 'value' | 'order';
}

export interface Outline {
  nodes: GraphNode[];
  groups: GraphGroup[];
  edges: GraphEdge[];
}

export interface Graph {
  width: number;
  height: number;
  nodes: (GraphNode & Box)[];
  groups: (GraphGroup & Box)[];
  edges: (GraphEdge & { points: { x: number; y: number }[] })[];
}

export interface Lane {
  name: string;
  depth: number;
  detail: string;
  instruction: string;
  spans: { kind: 'model' | 'refused' | 'code'; label: string; at: number; ms: number }[];
}

export interface Repair {
  path: string;
  /** Null when what was refused is not in the journal. */
  reply: string | null;
  problems: ErrorDetail[];
}

export interface ModelCall {
  path: string;
  model: string;
  ms: number;
  verdict: 'answered' | 'refused' | 'failed';
  messages: Message[];
  /** The reply, or why there was none. */
  reply: string;
  usage: ModelUsage | null;
}
