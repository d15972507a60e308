/** The commands that are more than one action. Each loads its code only when it runs. */
import { Argument, InvalidArgumentError, Option, type Command } from 'commander';
import { manifest } from 'virtual:manifest';
import type { Profile } from '../contract/caller.ts';
import { HOSTS, type HostId } from '../contract/provider-names.ts';
import type { Wish } from './connect.ts';
import { call } from './daemon-address.ts';
import { jsonCommand, print, report, type Json } from './format.ts';

function parsePort(text: string) {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('A port is a number from 1 to 65535, or 0 for any free one.');
  return Number(text);
}

function parseDays(text: string) {
  if (!/^[1-9]\d{0,3}$/.test(text)) throw new InvalidArgumentError('Give a number of days from 1 to 9999.');
  return Number(text);
}

export async function openView(view: 'canvas' | 'island' = 'canvas', options: Json & { print?: boolean } = {}) {
  await (await import('./life.ts')).start();
  const { url } = await call('view.open', { view });
  if (options.print || options.json) return report(options, { url }, url);
  const opened = (await import('./browser.ts')).openInBrowser(url);
  return print(
    `${opened ? `Opening the ${view}. If no window appears, use` : `Open the ${view} with`} this link, which works once:\n${url}`,
  );
}

async function island(options: Json & { close?: boolean }) {
  const { openIsland, closeIsland } = await import('./island.ts');
  if (options.close) {
    const closed = closeIsland();
    return report(options, { closed }, closed ? 'The island is closed. Agents run on.' : 'The island was not open.');
  }
  await (await import('./life.ts')).start();
  const result = await openIsland();
  if ('missing' in result) {
    process.stderr.write(`The island opens in a browser. ${result.missing}\n`);
    return openView('island', options);
  }
  const { islandHotkey } = (await call('settings.get', {})).settings;
  const opened = `The island is at the top of your screen.${islandHotkey && ` ${islandHotkey} shows and hides it.`}`;
  return report(
    options,
    result,
    result.outcome === 'opened' ? opened : 'The island was already running, so it was shown or hidden.',
  );
}

export function addWorkCommands(program: Command) {
  program
    .command('open')
    .description('Open the canvas or the island in a browser, starting Skerry if needed')
    .addArgument(new Argument('[view]').choices(['canvas', 'island']))
    .option('--print', 'Only print the one-use link')
    .option('--json', 'Print the link as JSON')
    .action((view: 'canvas' | 'island' | undefined, options: Json) => openView(view, options));

  jsonCommand(program, 'island', 'Open the island in its native window; again, to show or hide it')
    .option('--close', 'Close that window')
    .action(island);

  for (const [provider, name] of Object.entries(manifest.providers)) {
    program
      .command(`${provider} [args...]`)
      .description(`Launch ${name} in this folder, and attach`)
      .helpOption(false)
      .allowUnknownOption()
      .addHelpText('after', `\nThe arguments go to ${name} as they are.`)
      // Further on, a request for help is about the CLI's own subcommand.
      .action(async ([first]: string[], _, command: Command) => {
        if (first === '--help' || first === '-h') command.help();
        await (await import('./launch.ts')).launchHere(provider, process.argv.slice(3));
      });
  }
  program
    .command('attach <id>')
    .description('Show a terminal or an agent here; Ctrl+] detaches')
    .action(async (name: string) => (await import('./attach.ts')).attachTo(name));
}

export function addLifeCommands(program: Command) {
  jsonCommand(program, 'start', 'Start Skerry in the background')
    .option('--port <n>', 'The loopback port, which is remembered', parsePort)
    .action(async (options: Json & { port?: number }) => {
      const daemon = await (await import('./life.ts')).start(options.port);
      report(
        options,
        daemon,
        `Skerry ${daemon.started ? 'is running' : 'was already running'} at ${daemon.url}. \`skerry open\` opens the canvas.`,
      );
    });

  jsonCommand(program, 'status', 'Say what runs').action(async (options: Json) =>
    (await import('./status.ts')).printStatus(options),
  );

  jsonCommand(program, 'restart', 'Start a new daemon; terminals and agents run on').action(async (options: Json) => {
    const daemon = await (await import('./life.ts')).restart();
    report(options, daemon, `Skerry ${daemon.version} is running at ${daemon.url}.`);
  });

  jsonCommand(program, 'quit', 'End Skerry and everything it started')
    .option('-y, --yes', 'Do not ask, even if agents are working')
    .action(async (options: Json & { yes?: boolean }) => {
      const outcome = await (await import('./life.ts')).quit(options.yes ?? false);
      if (outcome !== 'kept') (await import('./island.ts')).closeIsland();
      report(
        options,
        { outcome },
        { quit: 'Skerry has quit.', absent: 'Skerry was not running.', kept: 'Nothing was ended.' }[outcome],
      );
    });

  jsonCommand(program, 'doctor', 'Say what is missing, and how to get it').action(async (options: Json) => {
    const { examine, checksText } = await import('./doctor.ts');
    const checks = await examine();
    report(options, { checks }, checksText(checks));
    if (checks.some(({ result }) => result === 'fault')) process.exitCode = 1;
  });
}

const profileOption = () =>
  new Option('--profile <profile>', "The outside agent's profile; by default ask").choices(['plan', 'ask', 'auto']);

export function addIntegrationCommands(program: Command) {
  program
    .command('mcp')
    .description('Serve the actions as MCP tools on standard input and output')
    .option('--as <name>', 'Act as an outside agent of this name in this folder, and not as you')
    .addOption(profileOption())
    .action(async (options: { as?: string; profile?: Profile }) => (await import('./mcp.ts')).serveMcp(options));

  jsonCommand(program, 'connect', 'Print, install or remove the MCP entry for an agent host outside Skerry')
    .addArgument(new Argument('[host]').choices(Object.keys(HOSTS)))
    .addOption(new Option('--install', "Add it to the host's settings").conflicts('remove'))
    .option('--remove', 'Take it out again')
    .addOption(profileOption())
    .action(async (host: HostId | undefined, options: Json & Wish) => {
      const { reply, text } = (await import('./connect.ts')).connect(host, options);
      report(options, reply, text);
    });

  program
    .command('hub')
    .description('Run the self-hosted relay, tool registry and telemetry service; its key is SKERRY_HUB_KEY')
    .option('--port <n>', 'The port', parsePort, 7700)
    .option('--host <address>', 'The address to listen on', '127.0.0.1')
    .option('--data <folder>', "For telemetry and tools.json; by default private/hub in Skerry's home")
    .option('--keep-days <n>', 'How long telemetry is kept; by default 14', parseDays)
    .action(async (options: { port: number; host: string }) => (await import('./hub.ts')).runHub(options));

  program
    .command('guide [topic]')
    .description('Print the guide for agents, or the fields of one noun or action')
    .action(async (topic?: string) =>
      print((await import('../contract/guide.ts')).guideFor({ kind: 'person' }, topic)),
    );

  program
    .command('completion')
    .description('Print a completion script, for example: source <(skerry completion bash)')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']))
    .action(async (shell: string) => print((await import('./completion.ts')).SCRIPTS[shell] ?? ''));

  program
    .command('__complete [words...]', { hidden: true })
    .action(async (words: string[]) =>
      print((await (await import('./completion.ts')).complete(program, words)).join('\n')),
    );
}

export function addPluginCommands(plugin: Command) {
  plugin
    .command('new <folder>')
    .description('Make a small working plugin to start from')
    .action(async (folder: string) => print((await import('./plugin-authoring.ts')).createPlugin(folder)));
  plugin
    .command('dev [folder]')
    .description('Run a plugin that you are writing: reload it at each change, and show its log')
    .action(async (folder: string | undefined) => {
      await (await import('./life.ts')).start();
      await (await import('./plugin-authoring.ts')).develop(folder ?? '.');
    });
}
