// @ts-check
// What wireproof sends an adapter, and what it expects back.

/**
 * @typedef {object} Call
 * @property {"generate" | "stream" | "embed"} op
 * @property {string} host
 * @property {string | null} key
 * @property {string} model
 * @property {string | null} instructions
 * @property {{ role: string, content: string }[] | null} messages
 * @property {Record<string, unknown> | null} schema
 * @property {number | null} max_output
 * @property {string[] | null} texts
 * @property {number | null} dimensions
 */

/**
 * @typedef {object} Usage
 * @property {number} input all prompt tokens, cached ones included
 * @property {number} output all generated tokens, reasoning included
 * @property {number} cached
 */

/**
 * @typedef {object} Result
 * @property {"answered" | "refused" | "over_budget"} outcome
 * @property {string} [text]
 * @property {unknown} [value] the decoded answer, when the call had a schema
 * @property {string | null} [refusal]
 * @property {number[][]} [vectors]
 * @property {Usage | null} usage
 */

/** A call that failed, with the HTTP status and the seconds to wait where they are known. */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {number | null} status
   * @param {number | null} retryAfter
   */
  constructor(message, status = null, retryAfter = null) {
    super(message);
    this.status = status;
    this.retryAfter = retryAfter;
  }
}
