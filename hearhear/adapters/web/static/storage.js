// What this browser remembers: preferences, its votes and its chat. Never a key.

const fallback = new Map(); // For a browser whose storage is switched off, or full.

export function recall(name, otherwise) {
  try {
    return fallback.get(name) ?? JSON.parse(localStorage.getItem(`hearhear:${name}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(`hearhear:${name}`, JSON.stringify(value));
  } catch {
    fallback.set(name, value);
  }
  return value;
}

// crypto.randomUUID is missing over plain HTTP beyond localhost.
export const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export const member = () => recall("member") ?? remember("member", randomId());
