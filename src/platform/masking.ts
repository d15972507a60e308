/** Hiding secrets in text: values that we were given, and what has the shape of a key. */
import type { Env } from './environment.ts';

const MASK = '[masked]';

/** Keys that name their issuer. They are looked for across line breaks too. */
const KEY_SHAPES = [
  /skr_[\w-]{43}/, // Skerry
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|\bsk-[A-Za-z\d]{32,}/, // Anthropic, OpenAI and their like
  /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,}|glpat-[\w.-]{20,}|npm_[A-Za-z\d]{36}|pypi-AgE[\w-]{40,}/,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{35}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{20,}/, // AWS and Google
  /xox[abeprs]-[\w-]{20,}|xapp-\d-[\w-]{20,}|hooks\.slack\.com\/services\/[\w/]{20,}/,
  /\b[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[\w+/]{24,}/, // Stripe
  /\b(?:hf|gsk)_[A-Za-z\d]{30,}|\bxai-[A-Za-z\d]{40,}|dop_v1_[a-f\d]{64}|\bSG\.[\w-]{22}\.[\w-]{43}|AGE-SECRET-KEY-1[A-Z\d]{50,}/,
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{10,}/, // JSON Web Token
];

/** Secrets that only their place gives away. The group is what gets masked. */
const SECRET_PLACES = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----\s*([^]{20,16000}?)\s*(?:-----END|$)/dg,
  /\b(?:Bearer|Basic) +((?=[\w.~+/=-]{0,100}\d)[\w.~+/=-]{16,})/dg,
  /:\/\/[^\s:/@]{0,100}:([^\s/@]{3,200})@/dg,
  // A value with no digit is more often code, such as `token = await sign()`.
  /(?:key|token|secret|password|passwd|credentials?)["']? {0,4}[=:] {0,4}["']?((?=[^\s"'`]{0,100}\d)(?![$~./<{])[^\s"'`,;()[\]{}<>]{8,})(?=[\s"'`,;}]|$)/dgi,
];

const SECRET_NAME = /(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?)$|SECRET_/i;
export const isSecretName = (name: string) => SECRET_NAME.test(name);

/** Paths, plain words and flags are kept under such names too, and masking those would garble ordinary text. */
const NOT_SECRET = /^[/~.]|^[a-z_-]{0,15}$|^.{0,7}$/;

/** This much of a known value is masked even on its own, as when a search finds one row of it. */
const FRAGMENT_CHARS = 16;

/**
 * Each start of an agent brings a new token, so only the latest are known by their parts. A whole one is masked by its
 * shape. The person's own secrets are few, and are never forgotten, since old history may still hold them.
 */
const MAX_KNOWN_TOKENS = 2000;

const ESCAPE = String.raw`\x1b\[[\d;:?]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)`;

/** With the margin and the border that a TUI may draw around wrapped text. */
const BREAK = String.raw`(?<![ \t│┃|])[ \t│┃|]*\r?\n[ \t│┃|]*`;

/** Before a plain word or a new `NAME=`, a line break more likely ends a key than wraps it. */
const WRAP = String.raw`${BREAK}(?![ \t│┃|]|(?:[A-Z]?[a-z]+|[A-Z_]+)(?![\w-]))`;

const COLOURS = new RegExp(ESCAPE, 'g');
const WRAPS = new RegExp(`${ESCAPE}|${WRAP}`, 'g');
const BREAKS = new RegExp(`${ESCAPE}|${BREAK}`, 'g');
const KEYS = new RegExp(KEY_SHAPES.map(({ source }) => source).join('|'), 'g');

type Span = [start: number, end: number];

/** Runs `find` on the text less what `gaps` matches, and gives the spans' places in the text as it is. */
function across(text: string, gaps: RegExp, find: (joined: string) => Span[]): Span[] {
  const spans = find(text.replace(gaps, ''));
  if (spans.length === 0) return spans;
  const places: number[] = [];
  let at = 0;
  for (const gap of text.matchAll(gaps)) {
    while (at < gap.index) places.push(at++);
    at += gap[0].length;
  }
  while (at < text.length) places.push(at++);
  return spans.map(([start, end]) => [places[start] ?? 0, (places[end - 1] ?? 0) + 1]);
}

const keysIn = (text: string) =>
  Array.from(text.matchAll(KEYS), ({ index, 0: key }): Span => [index, index + key.length]);

const placedIn = (text: string) =>
  SECRET_PLACES.flatMap((place) => Array.from(text.matchAll(place), ({ indices }): Span => indices?.[1] ?? [0, 0]));

function hide(text: string, spans: Span[]) {
  let [masked, at] = ['', -1];
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    if (start > at) masked += text.slice(Math.max(at, 0), start) + MASK;
    at = Math.max(at, end);
  }
  return masked + text.slice(Math.max(at, 0));
}

const fragmentsOf = (value: string) =>
  Array.from({ length: value.length - FRAGMENT_CHARS + 1 }, (_, at) => value.slice(at, at + FRAGMENT_CHARS));

/** Known values stay in memory, and nowhere else. */
export function createMasker() {
  const shortValues = new Set<string>();
  const fragments = new Set<string>();
  /** Oldest first. */
  const tokens = new Set<string>();

  function knownIn(text: string) {
    const spans: Span[] = [];
    for (const value of shortValues) {
      for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1)) spans.push([at, at + value.length]);
    }
    for (let at = 0; fragments.size > 0 && at + FRAGMENT_CHARS <= text.length; at++) {
      if (fragments.has(text.slice(at, at + FRAGMENT_CHARS))) spans.push([at, at + FRAGMENT_CHARS]);
    }
    return spans;
  }

  function learnValue(value: string) {
    if (value.length < FRAGMENT_CHARS) shortValues.add(value);
    for (const fragment of fragmentsOf(value)) fragments.add(fragment);
  }

  function noteToken(token: string) {
    tokens.add(token);
    if (tokens.size <= MAX_KNOWN_TOKENS) return;
    const [oldest = ''] = tokens;
    tokens.delete(oldest);
    for (const fragment of fragmentsOf(oldest)) fragments.delete(fragment);
  }

  return {
    /** Takes note of the variables that are named as secrets are. */
    learn(env: Partial<Env> = {}) {
      for (const [name, value = ''] of Object.entries(env)) {
        if (isSecretName(name) && !NOT_SECRET.test(value)) learnValue(value.replace(BREAKS, ''));
      }
      if (env.SKERRY_TOKEN) noteToken(env.SKERRY_TOKEN);
    },
    mask(text: string) {
      const shaped = [
        ...across(text, WRAPS, keysIn),
        ...across(text, COLOURS, (plain) => [...keysIn(plain), ...placedIn(plain)]),
      ];
      return hide(text, [...shaped, ...across(text, BREAKS, knownIn)]);
    },
  };
}

export type Masker = ReturnType<typeof createMasker>;
