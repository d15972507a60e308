/** An action's fields on the command line: their flags, and the values that their text stands for. */
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Schema } from '../contract/describe.ts';
import { messageOf } from '../contract/errors.ts';
import type { Manifest } from '../contract/manifest.ts';

export type Action = Manifest['actions'][number];
type Fields = Record<string, unknown>;

export const flagOf = (field: string) => `--${field.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** A path under `~`, a URL or an scp-style git address, none of which is relative to this folder. */
const NOT_RELATIVE = /^~|^\w+:\/\/|^[\w.-]+@[\w.-]+:/;

const takesList = (schema: Schema) =>
  schema.type === 'array' || Boolean(schema.anyOf?.some(({ type }) => type === 'array'));

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw new InvalidArgumentError(`It is not valid JSON: ${messageOf(error)}.`);
  }
}

function parseObject(text: string) {
  const value = parseJson(text);
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw new InvalidArgumentError('It must be a JSON object.');
  return value as Fields;
}

function parserFor(schema: Schema) {
  return (text: string, earlier: unknown): unknown => {
    const { type: itemType, oneOf } = (schema.items ?? {}) as Schema;
    if (itemType === 'object' || oneOf) return [earlier ?? [], parseJson(text)].flat();
    if (schema.fill === 'json') return parseJson(text);
    if (takesList(schema))
      return earlier === undefined && schema.type !== 'array' ? text : [earlier ?? [], text].flat();
    // Of a choice between kinds, one that needs no other field can be given by its name.
    if (schema.oneOf && /^\w+$/.test(text)) return { kind: text };
    if (schema.type === 'object') return parseObject(text);
    if (schema.enum && !schema.enum.includes(text))
      throw new InvalidArgumentError(`Choose one of ${schema.enum.join(', ')}.`);
    if (schema.type !== 'integer' && schema.type !== 'number') return text;
    if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
    return Number(text);
  };
}

function placeholderOf(field: string, { type, fill, oneOf }: Schema) {
  if (oneOf) return 'kind|json';
  if (type === 'object' || fill === 'json') return 'json';
  if (type === 'integer' || type === 'number') return 'n';
  return field === 'cwd' ? 'folder' : 'text';
}

function helpFor(schema: Schema) {
  const notes = [
    schema.enum?.join(', '),
    takesList(schema) && 'repeatable',
    schema.default !== undefined && `default ${JSON.stringify(schema.default)}`,
  ].filter(Boolean);
  return [schema.description, notes.length > 0 && `(${notes.join('; ')})`].filter(Boolean).join(' ');
}

export function addFlags(command: Command, { input }: Action) {
  for (const [field, schema] of Object.entries(input.properties)) {
    // The CLI fills in the environment itself.
    if (schema.fill === 'env') continue;
    const flag = flagOf(field);
    if (schema.type === 'boolean') command.option(flag, helpFor(schema));
    else
      command.addOption(
        new Option(`${flag} <${placeholderOf(field, schema)}>`, helpFor(schema)).argParser(parserFor(schema)),
      );
    if (schema.default === true) command.option(`--no-${flag.slice(2)}`, `The opposite of ${flag}`);
  }
  command.option('--input <json>', 'All the fields as one JSON object', parseObject);
}

export function gather({ input: schema, positional }: Action, command: Command) {
  const { json: _, input, ...flags } = command.opts<{ json?: boolean; input?: Fields }>();
  const fields: Fields = { ...input, ...flags };

  // Arguments fill the positional fields that no flag has taken.
  const open = positional.filter((field) => !(field in fields));
  for (const [index, text] of command.args.entries()) {
    const last = open.at(-1);
    const field = open[index] ?? (last && takesList(schema.properties[last] ?? {}) ? last : undefined);
    if (field === undefined) command.error(`error: too many arguments; put quotes around text that has spaces`);
    try {
      fields[field] = parserFor(schema.properties[field] ?? {})(text, fields[field]);
    } catch (error) {
      command.error(`error: '${text}' is invalid for ${field}. ${messageOf(error)}`);
    }
  }

  for (const [field, { fill }] of Object.entries(schema.properties)) {
    const given = fields[field] ?? '.';
    // Arguments can be seen by other users, and stay in the shell's history.
    if (fill === 'secret' && given === '-') fields[field] = readFileSync(0, 'utf8');
    if (fill === 'env') fields[field] ??= process.env;
    const isPath = fill === 'cwd' || (fill === 'path' && field in fields);
    if (isPath && typeof given === 'string' && !NOT_RELATIVE.test(given)) fields[field] = resolve(given);
  }
  const missing = schema.required?.find((field) => fields[field] === undefined);
  if (missing)
    command.error(
      `error: ${missing} is required; give it ${positional.includes(missing) ? 'as an argument or ' : ''}with ${flagOf(missing)}`,
    );
  return fields;
}
