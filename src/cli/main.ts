/** The `skerry` command. It exits 0, 1 when an action fails, and 2 for wrong usage. */
import { Command, CommanderError } from 'commander';
import { manifest } from 'virtual:manifest';
import { failureOf, hasCode } from '../contract/errors.ts';
import { visible } from '../contract/visible.ts';
import { addAction } from './action-commands.ts';
import { print } from './format.ts';
import {
  addIntegrationCommands,
  addLifeCommands,
  addPluginCommands,
  addWorkCommands,
  openView,
} from './own-commands.ts';
import { addUpkeepCommands } from './upkeep/commands.ts';

const args = process.argv.slice(2);

/** A noun alone shows what there is of it. */
const usualVerb = ['list', 'get', 'tabs'].find((verb) =>
  manifest.actions.some(({ name, positional }) => name === `${args[0]}.${verb}` && !positional.includes('id')),
);
if (usualVerb && /^$|^--(?!help)/.test(args[1] ?? '')) args.splice(1, 0, usualVerb);

function addActions(program: Command, actions: typeof manifest.actions) {
  for (const noun of new Set(actions.map(({ name }) => name.slice(0, name.indexOf('.'))))) {
    const own = actions.filter(({ name }) => name.startsWith(`${noun}.`));
    const command = program.command(noun).description(own.map(({ name }) => name.slice(noun.length + 1)).join(', '));
    for (const action of own) addAction(command, action);
    if (noun === 'plugin') addPluginCommands(command);
  }
}

function createProgram() {
  const program = new Command('skerry')
    .description('One workspace for you and your AI agents. With no command, it starts and opens the canvas.')
    .version(manifest.version)
    .enablePositionalOptions()
    .configureHelp({
      subcommandTerm: (command) =>
        `${command.name()} ${command.commands.length > 0 ? '' : command.usage().replace('[options]', '').trim()}`,
    })
    .showHelpAfterError('Add --help to see how it is used.')
    .exitOverride();

  // Building every command would cost a call several milliseconds.
  const called = manifest.actions.filter(({ name }) => name === `${args[0]}.${args[1]}`);
  if (called.length > 0) {
    addActions(program, called);
    return program;
  }
  addWorkCommands(program.commandsGroup('Work:'));
  addActions(program.commandsGroup('Actions, as `skerry NOUN VERB`:'), manifest.actions);
  addLifeCommands(program.commandsGroup('The daemon:'));
  addUpkeepCommands(program.commandsGroup('Upkeep:'));
  addIntegrationCommands(program.commandsGroup('Other tools:'));
  return program.helpCommand(true);
}

function fail(error: unknown) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  const failure = failureOf(error);
  if (args.includes('--json')) print(JSON.stringify(failure));
  else process.stderr.write(`skerry: ${visible(failure.message)}\n`);
  process.exitCode = 1;
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => (hasCode(error, 'EPIPE') ? process.exit(0) : fail(error)));
const work = args.length === 0 ? openView() : createProgram().parseAsync(args, { from: 'user' });
work.catch(fail);
