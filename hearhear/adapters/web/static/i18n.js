// gettext for the scripts. The server puts the messages of the browser's language in the page.

export const LOCALE = document.documentElement.lang;
const messages = new Map(Object.entries(JSON.parse(document.getElementById("messages").textContent)));
const plurals = new Intl.PluralRules(LOCALE);

export const number = (value) => value.toLocaleString(LOCALE);

export const _ = (message, fields) => fill(messages.get(message) ?? message, fields);

export const pgettext = (context, message, fields) => fill(messages.get(`${context}\x04${message}`) ?? message, fields);

export function ngettext(one, several, count, fields) {
  const forms = messages.get(one);
  return fill(forms?.[plurals.select(count)] ?? forms?.other ?? (count === 1 ? one : several), { ...fields, count });
}

function fill(message, fields) {
  if (!fields) return message;
  return message.replace(/\{(\w+)\}/g, (whole, name) => typeof fields[name] === "number" ? number(fields[name]) : fields[name] ?? whole);
}
