// Calls to the HTTP API. A failure is an Error with the server's sentence, and its field if any.

export async function call(path, body, headers = {}) {
  const request = body === undefined ? {} : {
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body: JSON.stringify(body),
  };
  const response = await fetch(path, request).catch(() => {
    throw new Error("The server does not answer. Is hearhear serve still running?");
  });
  if (response.status === 401) location.reload();
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  const { detail = `The server answered ${response.status}.` } = answer;
  if (!Array.isArray(detail)) throw new Error(detail);
  const field = detail[0].loc.findLast((part) => typeof part === "string");
  throw Object.assign(new Error(detail[0].msg), { field });
}

export const debatePath = (id) => `/api/v1/debates/${encodeURIComponent(id)}`;
