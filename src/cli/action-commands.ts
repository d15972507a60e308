/** A command for each action, with a flag for each of its fields. */
import type { Command } from 'commander';
import { call } from './daemon-address.ts';
import { addFlags, gather, type Action } from './fields.ts';
import { print, type Json } from './format.ts';
import { idNamed } from './names.ts';
import { replyText } from './replies/index.ts';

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

async function run(action: Action, command: Command) {
  const { name } = action;
  const { json } = command.opts<Json>();
  const fields = gather(action, command);
  if (typeof fields.id === 'string') fields.id = await idNamed(name.slice(0, name.indexOf('.')), fields.id);

  const isWatched = process.stdout.isTTY && !json && !fields.dryRun && !fields.timeoutMs;
  if (isWatched && name === 'workflow.wait') return watchRun(String(fields.id));
  const output = await call(name, fields as never);
  if (isWatched && (name === 'workflow.run' || name === 'workflow.resume'))
    return watchRun(({ ...fields, ...output } as { id: string }).id);

  print(json ? JSON.stringify(output) : replyText(name, output));
  const isTampered = 'intact' in output && !output.intact;
  const hasRunFailed = name === 'workflow.wait' && !json && 'status' in output && output.status === 'failed';
  if (isTampered || hasRunFailed) process.exitCode = 1;
  return undefined;
}

export function addAction(noun: Command, action: Action) {
  const { name, summary, positional, input } = action;
  const usage = positional.map((field) => (input.required?.includes(field) ? `<${field}>` : `[${field}]`));
  const command = noun
    .command(name.slice(name.indexOf('.') + 1))
    .description(summary)
    .usage([...usage, '[options]'].join(' '))
    .allowExcessArguments();

  if (positional.length > 0) command.configureOutput({ outputError: writeWithDashHint });
  // Each is optional here, since its flag may stand in for it.
  for (const field of positional) command.argument(`[${field}]`);
  addFlags(command, action);
  command.option('--json', 'Print the reply as JSON').action(() => run(action, command));
}
