export type { Wireproof } from "./fixture.js";
export type { Call, JournalEntry, Media, Message, Tool, ToolCall } from "./journal.js";
export type { Reply, ScriptedCall, When } from "./reply.js";
