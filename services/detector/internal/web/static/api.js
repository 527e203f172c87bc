// Calls to the server. The types are the parts of its messages that the page reads.

/**
 * @typedef {object} Verdict
 * @property {string} id
 * @property {string} verdict
 * @property {string} explanation
 * @property {number} score
 * @property {number} [p_value]
 * @property {number} llm_share
 * @property {number} fpr
 * @property {number} tokens
 * @property {string} language
 * @property {string} method
 * @property {string} model
 * @property {string} calibration
 * @property {{text: string, verdict: string, end: number}[]} spans
 * @property {{lookalike_letters: number, invisible_characters: number, odd_spaces: number}} [tampering]
 * @property {Details} details
 * @property {{text: string, surprise: number}[]} surprises
 *
 * @typedef {object} Details
 * @property {string} text
 * @property {{start: number, end: number, score: number}[]} sentences
 * @property {number[]} human_percentiles
 * @property {number} [threshold]
 *
 * @typedef {{id: string, response?: Verdict, error?: {message: string}}} Result
 * @typedef {{key: string, signal: AbortSignal, onBusy: () => void}} Caller
 */

export class KeyError extends Error {}

// Base64 makes this the server's 32 MiB.
const mostFileBytes = 23 << 20;

/**
 * @param {string} path
 * @param {object} request
 * @param {Caller} caller
 * @returns {Promise<any>}
 */
export async function post(path, request, caller) {
  if (/[^ -~]/.test(caller.key)) throw new KeyError("The API key has a character that no key has.");
  const headers = { "Content-Type": "application/json", ...(caller.key && { Authorization: `Bearer ${caller.key}` }) };
  for (let tries = 1; ; tries++) {
    const reply = await fetch(path, { method: "POST", headers, body: JSON.stringify(request), signal: caller.signal }).catch(() => {
      throw new Error("The server cannot be reached.");
    });
    if (reply.ok) return reply.json();
    if (reply.status === 401) {
      throw new KeyError(caller.key ? "The server does not accept this API key." : "This server needs an API key. Enter it under Settings.");
    }
    if (reply.status !== 429 || tries === 30) {
      throw new Error((await reply.json().catch(() => ({}))).message ?? `The server answered with status ${reply.status}.`);
    }
    caller.onBusy();
    await new Promise((resolve) => setTimeout(resolve, 1000 * Number(reply.headers.get("Retry-After") ?? 1)));
  }
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
export function base64(file) {
  return new Promise((resolve, reject) => {
    if (file.size > mostFileBytes) throw new Error(`It is larger than ${mostFileBytes >> 20} MiB.`);
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:[^,]*,?/, ""));
    reader.onerror = () => reject(new Error("It cannot be opened. For a folder, drop the files in it."));
    reader.readAsDataURL(file);
  });
}
