// What the server remembers of a test's requests.

/** One request, as it was sent. Credentials read `{key}`. */
export interface JournalEntry<Body = unknown> {
  method: string;
  path: string;
  headers: Record<string, string>;
  /** The body, if it is JSON. Any other is in `body_text`, or else `body_base64`. */
  body: Body;
  body_text?: string;
  body_base64?: string;
  /** Null for a request that asks nothing of a model. */
  call: Call | null;
  package: string | null;
  /** Null until the reply's status is known. */
  status: number | null;
  /** Where the reply came from, such as `queue` or `recording`. Null for a complaint of the server's own. */
  answered_by: string | null;
}

/** What the provider would read from a request: the same on every wire. */
export interface Call {
  op: "generate" | "stream" | "embed";
  model?: string;
  instructions?: string;
  messages?: Message[];
  tools?: Tool[];
  /** Absent when the model may choose. */
  tool_choice?: "none" | "required" | { name: string };
  one_call?: boolean;
  schema?: Record<string, unknown>;
  max_output?: number;
  stop?: string[];
  texts?: string[];
  dimensions?: number;
  refers_to_stored?: boolean;
  /** The strings that the provider needs back, such as the signatures of its thinking. */
  state?: string[];
}

export type Message =
  | { role: "system" | "user" | "assistant"; content: string; media?: Media[]; tool_calls?: ToolCall[] }
  | { role: "tool"; content: string; id?: string; failed?: boolean };

export interface Media {
  media_type?: string;
  /** In base64. */
  data?: string;
  url?: string;
  name?: string;
}

export interface Tool {
  name: string;
  description?: string;
  parameters?: Record<string, unknown>;
}

export interface ToolCall {
  id?: string;
  name: string;
  arguments: unknown;
}
