/** The replies of desktops, jobs and windows, for people. */
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Job } from '../../contract/job.ts';
import type { Output } from '../../contract/registry.ts';
import { shellQuote } from '../../contract/shell-quote.ts';
import { visible } from '../../contract/visible.ts';
import { shortPath, table } from '../format.ts';
import type { Replies } from './index.ts';

type Seen = { view?: string; image?: string; mimeType?: string; timedOut?: boolean };

/** A picture goes to a new file that only this user can read. */
export function seenText({ view = '', image, mimeType = '', timedOut }: Seen) {
  const path = image && join(mkdtempSync(join(tmpdir(), 'skerry-picture-')), `screen.${mimeType.split('/')[1]}`);
  if (path) writeFileSync(path, image, 'base64');
  return [path ?? visible(view), ...(timedOut ? ['The wait ran out.'] : [])].join('\n');
}

const dealsText = ({ items }: Output<'desktop.cleanup'>) =>
  table(
    [],
    items.map(({ does, path, reason, install }) => [does, shortPath(path), reason ?? install]),
    'There is nothing to do.',
  );

const statusOf = ({ status, exitCode, left }: Job) =>
  [status, exitCode, left && `(still running: ${left.join(' ')})`].filter((word) => word !== undefined).join(' ');

/** The outcome has a line of its own, also after output that does not end its last. */
const withOutcome = (output: string, outcome: string) =>
  [visible(output).trimEnd(), outcome].filter(Boolean).join('\n');

function ranText({ output, exitCode, timedOut }: Output<'desktop.run'>) {
  if (timedOut) return withOutcome(output, 'It ran out of time, and was ended.');
  return withOutcome(output, exitCode ? `It exited with ${exitCode}.` : '');
}

function setupText({ ready, problem, command, removal }: Output<'desktop.setup'>) {
  const again =
    command && `${ready ? 'To bring it up to date' : 'To set it up, or to finish doing so'}, run:\n  ${command}`;
  return [problem ?? 'It is ready.', again, ready && removal && `To remove it, run:\n  ${removal}`]
    .filter(Boolean)
    .join('\n\n');
}

function discoveryText({ found, name, profiles }: Output<'desktop.discover'>) {
  const rows = found.map(({ program, path, problem }) => [
    problem ? 'leave out' : 'take',
    program,
    `~/${path}`,
    problem,
  ]);
  const saving = `skerry settings set desktopProfiles ${shellQuote(JSON.stringify(profiles))}`;
  const next = name in profiles ? `\n\nTo keep these as the profile ${name}, run:\n  ${visible(saving)}` : '';
  return table([], rows, 'No settings of a well-known program were found.') + next;
}

export const desktopReplies: Replies = {
  'desktop.act': seenText,
  'desktop.apply': dealsText,
  'desktop.apps': ({ running, installed }) =>
    `${table(
      ['APP', 'COMMAND'],
      installed.map(({ name, command }) => [name, command]),
      'No app is installed.',
    )}\n\nRunning: ${visible(running.join(', ')) || 'none'}`,
  'desktop.cleanup': dealsText,
  'desktop.discover': discoveryText,
  'desktop.list': ({ desktops }) =>
    table(
      ['ID', 'STATUS', 'PLACEMENT', 'TITLE', ''],
      desktops.map(({ id, status, placement, title, problem }) => [id, status, placement, title, problem]),
      'No desktops. Start one with `skerry desktop start`.',
    ),
  'desktop.rollback': dealsText,
  'desktop.run': ranText,
  'desktop.screenshot': seenText,
  'desktop.setup': setupText,
  'desktop.start': ({ id }) => id,
  'desktop.wait': seenText,
  'desktop.windows': ({ windows }) =>
    table(
      ['ID', 'APP', 'TITLE', 'PLACE', ''],
      windows.map(({ id, app, title, x, y, width, height, focused }) => [
        id,
        app,
        title,
        `${width}x${height} at ${x},${y}`,
        focused ? 'focused' : '',
      ]),
      'No window is open.',
    ),
  'screenshot.get': seenText,
  'screenshot.list': ({ screenshots }) =>
    table(
      ['ID', 'TIME', 'BY', ''],
      screenshots.map(({ id, at, name, session }) => [id, new Date(at).toLocaleString(), name, session]),
      'No screenshot of it is kept.',
    ),
  'window.attach': ({ id }) => id,
  'window.connections': ({ connections }) =>
    table(
      ['ID', 'AGENT', 'APP', 'TITLE'],
      connections.map(({ id, agentId, app, title }) => [id, agentId, app, title]),
      'No window is attached.',
    ),
  'window.list': ({ windows }) =>
    table(
      ['WINDOW', 'APP', 'TITLE'],
      windows.map(({ windowId, app, title }) => [windowId, app, title]),
      'No window is open.',
    ),
  'window.screenshot': seenText,
  'job.list': ({ jobs }) =>
    table(
      ['ID', 'KIND', 'STATUS', 'COMMAND'],
      jobs.map((job) => [job.id, job.kind, statusOf(job), job.command]),
      'No jobs.',
    ),
  'job.start': ({ job }) => job,
  'job.stop': statusOf,
  'job.wait': (job) => withOutcome(job.output, statusOf(job)),
};
