import type { Json, JsonObject } from '../values/json.ts';

/** A file is named by the hash of its stored bytes, so that the record holds them once. */
export type RemotePart =
  | { text: string }
  | { name: string; data: Json }
  | { name: string; file: string; hash: string; options: JsonObject };

interface RemoteTask {
  id: string;
  context: string;
}

/** What goes to a remote agent beside the instruction. It holds no credential. */
export interface RemoteMessage {
  card: string;
  parts: RemotePart[];
  /** The task whose question this message answers. */
  task?: RemoteTask;
}

/** Where a remote task came to rest. `timed_out` is one that we cancelled. */
export type RemoteState =
  'completed' | 'input_required' | 'auth_required' | 'failed' | 'rejected' | 'cancelled' | 'timed_out';

export interface RemoteReply {
  state: RemoteState;
  /** Null when the agent replied with a message alone. */
  task: RemoteTask | null;
  text: string;
  data: Json[];
  /** The names of the files in the reply, none of which is kept or fetched. */
  files: string[];
}
