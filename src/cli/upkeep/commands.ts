/** The commands that look after an installation. Each loads its code only when it runs. */
import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { confirm, jsonCommand, print, report, shortPath, type Json } from '../format.ts';
import type { Wish } from './uninstall.ts';

const LAST_STEP = 'Done. To remove the package itself, run `npm uninstall --global skerry`.';

const list = (heading: string, lines: string[]) =>
  lines.length > 0 ? [heading, ...lines.map((line) => `  - ${line}`)] : [];

async function uninstall(options: Json & Wish & { yes?: boolean }) {
  const { steps, kept } = await (await import('./uninstall.ts')).planUninstall(options);
  const says = steps.map((step) => step.says);
  if (!options.json)
    print([...list('This will:', says), ...list('It keeps:', kept)].join('\n') || 'Skerry has left nothing here.');
  const done = steps.length === 0 || options.yes === true || (isatty(0) && (await confirm('Go ahead?')));
  if (done) for (const step of steps) await step.run();
  report(options, { steps: says, kept, done }, done ? LAST_STEP : 'Nothing was changed. Add --yes to go ahead.');
}

export function addUpkeepCommands(program: Command) {
  const service = program.command('service').description('Start Skerry at login: install, remove');
  jsonCommand(service, 'install', 'Start Skerry now and at each login').action(async (options: Json) => {
    const { installService, serviceFile: file } = await import('./service.ts');
    await installService();
    report(options, { file }, `Skerry is running, and starts at each login through ${shortPath(file)}.`);
  });
  jsonCommand(service, 'remove', 'Stop starting it at login; what runs now runs on').action(async (options: Json) => {
    const removed = await (await import('./service.ts')).removeService();
    report(options, { removed }, removed ? 'Skerry no longer starts at login.' : 'No service was installed.');
  });

  jsonCommand(program, 'backup [file]', 'Save the workspace to one file, even while it runs').action(
    async (file: string | undefined, options: Json) => {
      const saved = await (await import('./backup.ts')).backUp(file);
      report(
        options,
        saved,
        `Saved ${shortPath(saved.file)} (${(saved.bytes / 1e6).toFixed(1)} MB). It is unmasked, so keep it private. Agent CLIs keep their own conversations, which are not in it.`,
      );
    },
  );

  jsonCommand(program, 'restore <file>', "Put a backup in the workspace's place").action(
    async (file: string, options: Json) => {
      const { replaced } = await (await import('./backup.ts')).restore(file);
      const aside = replaced ? ` What it replaced is in ${shortPath(replaced)}.` : '';
      report(options, { replaced }, `Restored.${aside} \`skerry start\` opens it.`);
    },
  );

  jsonCommand(program, 'uninstall', 'Show, and then remove, what Skerry has set up on this machine')
    .option('--data', 'Also delete the home and its secrets')
    .option('--worktrees', "Also delete agents' worktrees")
    .option('-y, --yes', 'Do not ask')
    .action(uninstall);
}
