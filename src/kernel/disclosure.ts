import { MAX_AGENT_TEXT_CHARS } from '../contract/limits.ts';
import { maskSecrets } from '../platform/secrets.ts';

function bound(text: string) {
  const cut = text.length - MAX_AGENT_TEXT_CHARS;
  return cut > 0
    ? `[The first ${cut} characters are left out. Ask for fewer lines, or search.]\n${text.slice(cut)}`
    : text;
}

/** A reply as an agent or link may see it: with secrets masked, then each text bounded. */
export function forDelegate<Value>(value: Value): Value {
  if (typeof value === 'string') return bound(maskSecrets(value)) as Value;
  if (Array.isArray(value)) return value.map(forDelegate) as Value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, forDelegate(each)])) as Value;
}
