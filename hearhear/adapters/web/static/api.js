// Calls to the HTTP API. A failure is an Error with a sentence, and the status and field if any.

import { words } from "./words.js";

export const debatePath = (id) => `/api/v1/debates/${encodeURIComponent(id)}`;

export const get = (path, query = {}) => send(withQuery(path, query));
export const remove = (path) => send(path, { method: "DELETE" });
export const upload = (path, query, file, key) => send(withQuery(path, query), posting(file, "application/octet-stream", key));

// A request that is sent again with the same `key` is done once.
export const post = (path, body = {}, key) => send(path, posting(JSON.stringify(body), "application/json", key));

function posting(body, type, key) {
  return { method: "POST", body, headers: { "Content-Type": type, ...(key && { "Idempotency-Key": key }) } };
}

function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

async function send(address, request) {
  const [response, text] = await fetch(address, request)
    .then(async (response) => [response, await response.text()])
    .catch(() => { throw new Error(words.unreachable); });
  if (response.status === 401) location.reload();
  const answer = response.headers.get("Content-Type")?.includes("json") && text ? JSON.parse(text) : {};
  if (response.ok) return answer;
  throw Object.assign(refusal(response.status, answer.detail), { status: response.status });
}

function refusal(status, detail) {
  if (!detail) return new Error(words.serverFault);
  if (!Array.isArray(detail)) return new Error(status === 502 ? words.modelFault(plain(detail)) : plain(detail));
  const [{ loc, msg, type, limit }] = detail;
  const field = loc.findLast((part) => typeof part === "string");
  return Object.assign(new Error(plain(msg)), { field, type, limit });
}

// The server's sentences mark commands for chat.
export const plain = (sentence) => sentence.replaceAll("`", "");
