/** The browsers that Skerry can use, and where each keeps itself. The macOS paths have not been run. */
import { homedir } from 'node:os';
import { join } from 'node:path';
import { SkerryError } from '../contract/errors.ts';
import { expandTilde, findProgram, foldersOnPath } from './folders.ts';

const BROWSERS = [
  { commands: ['chromium', 'chromium-browser'], app: 'Chromium', linux: 'chromium', mac: 'Chromium' },
  {
    commands: ['google-chrome', 'google-chrome-stable'],
    app: 'Google Chrome',
    linux: 'google-chrome',
    mac: 'Google/Chrome',
  },
  {
    commands: ['microsoft-edge', 'microsoft-edge-stable'],
    app: 'Microsoft Edge',
    linux: 'microsoft-edge',
    mac: 'Microsoft Edge',
  },
];

export function findBrowser(setting: string) {
  const known = BROWSERS.flatMap(({ commands, app }) => [
    ...commands,
    ...['/', homedir()].map((top) => join(top, `Applications/${app}.app/Contents/MacOS/${app}`)),
  ]);
  for (const name of setting ? [expandTilde(setting)] : known) {
    const path = findProgram(name, foldersOnPath(process.env.PATH));
    if (path) return path;
  }
  throw new SkerryError(
    'UNAVAILABLE',
    setting
      ? `The setting browserPath names ${setting}, which is not a program. Mend it, or reset it.`
      : 'No Chromium, Chrome or Edge is on PATH. Install one, or name it with `skerry settings set browserPath`.',
  );
}

/** Where the person's own browsers would keep their data. */
export const userDataFolders = () =>
  BROWSERS.map(({ linux, mac }) =>
    process.platform === 'darwin'
      ? join(homedir(), 'Library/Application Support', mac)
      : join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), linux),
  );
