// What this browser remembers: its member's id, preferences, votes and drafts. Never a key.

import { words } from "./words.js";

const PREFIX = "hearhear:";
const fallback = new Map(); // For a browser whose storage is switched off, or full.

export function recall(name, otherwise) {
  try {
    return fallback.get(name) ?? JSON.parse(localStorage.getItem(PREFIX + name)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
    fallback.delete(name);
  } catch {
    fallback.set(name, value);
  }
  return value;
}

// Forgets that name, and those under it: "draft" covers "draft:compose".
export function forget(name) {
  const covered = (each) => `${each}:`.startsWith(`${PREFIX}${name}:`);
  for (const each of fallback.keys()) if (covered(PREFIX + each)) fallback.delete(each);
  try {
    for (const each of Object.keys(localStorage).filter(covered)) localStorage.removeItem(each);
  } catch {
    // There is no storage, so nothing is in it.
  }
}

// crypto.randomUUID is missing over plain HTTP beyond localhost.
export const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export const member = () => recall("member") ?? remember("member", randomId());
export const me = () => ({ member: member(), name: recall("name", "").trim() || words.guest });
