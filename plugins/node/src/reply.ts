// What a test can tell the server to answer.

/** One scripted reply. The server puts it in the form of whichever provider is asked. */
export interface Reply {
  /** The answer. A stream gives it word by word. */
  text?: string;
  /** The answer, streamed as these pieces. */
  pieces?: readonly string[];
  /** A typed answer: JSON text, or a call when the request forces a tool. */
  value?: unknown;
  /** Calls of tools, alone or beside `text`. */
  tool_calls?: readonly ScriptedCall[];
  /** Reasoning before the answer or the calls, on wires that have it. */
  thinking?: string;
  /** One vector for each text to embed. */
  vectors?: readonly (readonly number[])[];
  /** A failure, in the provider's own form. The status defaults to 500, and `retry_after` is in seconds. */
  error?: { status?: number; message?: string; retry_after?: number; code?: string; type?: string };
  outcome?: "answered" | "refused" | "over_budget";
  /** A refusal's wording. */
  refusal?: string;
  usage?: { input?: number; output?: number; cached?: number };
  /** A case to start from, such as `"rate_limit"`. */
  case?: string;
  /** A fault in the delivery, such as `"abort"` or `"split"`. */
  fault?: string;
  /** The wait before the body. */
  delay_ms?: number;
  /** The wait between the body's chunks. */
  pace_ms?: number;
  /** The reply waits for a request of which all this holds. */
  when?: When;
}

export interface ScriptedCall {
  name: string;
  /** An object, or raw text for broken arguments. Left out, it is a plain value of the tool's schema. */
  arguments?: object | string;
  id?: string;
}

export interface When {
  /** Text, or several texts, in the last user turn or in the texts to embed. */
  prompt?: string | readonly string[];
  /** A regular expression on the same. */
  pattern?: string;
  /** Text in the instructions. */
  instructions?: string;
  model?: string;
  /** This tool is offered. */
  tool?: string;
  /** The last turn answers this tool; or any (`true`), or none (`false`). */
  result?: string | boolean;
  /** Text in those results. */
  result_text?: string;
  /** Whether the request has a schema for its answer. */
  schema?: boolean;
  op?: "generate" | "stream" | "embed";
  package?: string;
}
