/** The text of settings.json: JSON, with the comments and trailing commas that people add. */
import { applyEdits, modify, parse, type ParseError } from 'jsonc-parser';
import { DEFAULT_SETTINGS, Settings, type SettingKey, type SettingsProblem } from '../../contract/settings.ts';
import { parseJson } from '../../platform/json.ts';

const KEYS = Settings.keyof().options;
const MAX_PROBLEMS = 50;

const shown = (value: unknown) => JSON.stringify(value).slice(0, 80);
const letters = (key: string) => key.toLowerCase().replaceAll(/[^a-z]/g, '');

/** Why a value does not fit its key, if it does not. */
export function faultOf(key: SettingKey, value: unknown) {
  const issue = Settings.shape[key].safeParse(value).error?.issues[0];
  const reason = issue?.message.replace(/^(Invalid \w+|Too \w+): /, '');
  return issue && `${key} cannot be ${shown(value)}: ${[...issue.path, reason].join(': ')}.`;
}

function unknownKey(key: string) {
  const meant = KEYS.find((known) => letters(known) === letters(key));
  return `${shown(key)} is not a setting. ${meant ? `Write it as ${meant}.` : '`skerry settings` lists them.'}`;
}

function entriesOf(text: string) {
  // An editor that saves in place leaves it empty for a moment.
  if (!text.trim()) throw new Error('it is empty, and {} would give the defaults');
  const parsed = parseJson(text);
  if (!parsed || typeof parsed !== 'object' || Array.isArray(parsed)) throw new Error('it must hold one JSON object');
  return Object.entries(parsed as Record<string, unknown>);
}

/** A key with a wrong value keeps its default. Throws if the text as a whole cannot be read. */
export function readSettings(text: string) {
  const settings = { ...DEFAULT_SETTINGS };
  const problems: SettingsProblem[] = [];
  for (const [key, value] of entriesOf(text)) {
    const known = KEYS.find((each) => each === key);
    const message = known ? faultOf(known, value) : unknownKey(key);
    if (message) problems.push({ key: key.slice(0, 80), message });
    else if (known) Object.assign(settings, { [known]: Settings.shape[known].parse(value) });
  }
  return { settings, problems: problems.slice(0, MAX_PROBLEMS) };
}

function edit(text: string, key: SettingKey, value: unknown) {
  const edited = applyEdits(
    text,
    modify(text, [key], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
  );
  // Removing the only key leaves its trailing comma behind.
  const errors: ParseError[] = [];
  parse(edited, errors, { allowTrailingComma: true });
  const at = errors[0]?.offset ?? -1;
  return edited[at] === ',' ? edited.slice(0, at) + edited.slice(at + 1) : edited;
}

/** The text with one key set, or without a value removed, and all else as the person wrote it. */
export function withSetting(text: string, key: SettingKey, value?: unknown) {
  const valueIn = (source: string) => JSON.stringify(entriesOf(source).find(([name]) => name === key)?.[1]);

  // Of a key that is written twice, an edit reaches the first, and the last counts.
  let rest = text;
  while (valueIn(edit(rest, key, value)) !== JSON.stringify(value)) rest = edit(rest, key, undefined);
  return edit(rest, key, value);
}
