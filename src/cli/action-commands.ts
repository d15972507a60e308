/** A command for each action, with a flag for each of its fields. */
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Argument, InvalidArgumentError, Option, type Command } from 'commander';
import type { Schema } from '../contract/describe.ts';
import { messageOf } from '../contract/errors.ts';
import type { Manifest } from '../contract/manifest.ts';
import { call } from './daemon-address.ts';
import { print } from './format.ts';
import { idNamed } from './names.ts';
import { replyText } from './replies/index.ts';

type Action = Manifest['actions'][number];
type Fields = Record<string, unknown>;

export const flagOf = (field: string) => `--${field.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** The fields that a person gives; the CLI fills in the environment itself. */
export const flagFields = ({ input }: Action) =>
  Object.entries(input.properties).filter(([, schema]) => schema.fill !== 'env');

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

function gather({ input: schema, positional }: Action, command: Command) {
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
    if (isPath && typeof given === 'string' && !/^~|^\w+:\/\/|^[\w.-]+@[\w.-]+:/.test(given))
      fields[field] = resolve(given);
  }
  const missing = schema.required?.find((field) => fields[field] === undefined);
  if (missing)
    command.error(
      `error: ${missing} is required; give it ${positional.includes(missing) ? 'as an argument or ' : ''}with ${flagOf(missing)}`,
    );
  return fields;
}

function writeWithDashHint(message: string, write: (text: string) => void) {
  write(message);
  if (message.startsWith('error: unknown option') && !message.includes('Did you mean'))
    write('If that is text, put -- before it, after any options.\n');
}

async function watchRun(id: string) {
  process.stderr.write(`Following ${id}. Ctrl+C leaves it running.\n`);
  const outcome = await (await import('./run-progress.ts')).followRun(id);
  print(replyText('workflow.wait', outcome));
  if (outcome.status === 'failed') process.exitCode = 1;
}

export function addAction(noun: Command, action: Action) {
  const { name, summary, positional, input } = action;
  const command = noun
    .command(name.slice(name.indexOf('.') + 1))
    .description(summary)
    .allowExcessArguments();

  if (positional.length > 0) command.configureOutput({ outputError: writeWithDashHint });
  for (const field of positional) command.addArgument(new Argument(`[${field}]`));
  for (const [field, schema] of flagFields(action)) {
    const option = new Option(
      schema.type === 'boolean' ? flagOf(field) : `${flagOf(field)} <${placeholderOf(field, schema)}>`,
      helpFor(schema),
    );
    command.addOption(schema.type === 'boolean' ? option : option.argParser(parserFor(schema)));
    if (schema.default === true) command.option(`--no-${flagOf(field).slice(2)}`, `The opposite of ${flagOf(field)}`);
  }
  command
    .usage(
      [...positional.map((field) => (input.required?.includes(field) ? `<${field}>` : `[${field}]`)), '[options]'].join(
        ' ',
      ),
    )
    .option('--input <json>', 'All the fields as one JSON object', parseObject)
    .option('--json', 'Print the reply as JSON')
    .action(async () => {
      const fields = gather(action, command);
      if (typeof fields.id === 'string') fields.id = await idNamed(noun.name(), fields.id);
      const isWatched = process.stdout.isTTY && !command.opts().json && !fields.dryRun && !fields.timeoutMs;
      if (isWatched && name === 'workflow.wait') return watchRun(String(fields.id));
      const output = await call(name, fields as never);
      if (isWatched && (name === 'workflow.run' || name === 'workflow.resume'))
        return watchRun(({ ...fields, ...output } as { id: string }).id);
      print(command.opts().json ? JSON.stringify(output) : replyText(name, output));
      if ('intact' in output && !output.intact) process.exitCode = 1;
      if (name === 'workflow.wait' && !command.opts().json && 'status' in output && output.status === 'failed')
        process.exitCode = 1;
      return undefined;
    });
}
