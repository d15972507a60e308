/**
 * Starting Skerry at login. The service only runs `skerry restart` and ends, and is told to leave what that started
 * alone, so restarting the service replaces the daemon and ends no agent. The launchd half has not been run.
 */
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { SkerryError } from '../../contract/errors.ts';
import { shellQuote } from '../../contract/shell-quote.ts';
import { homeAt, replaceFile, USUAL_HOME } from '../../platform/home.ts';
import { installation } from '../../platform/installation.ts';
import { requireProgram, runProgram } from '../../platform/programs.ts';
import { hashOf } from '../../platform/secrets.ts';

const { root } = homeAt();
const name = root === USUAL_HOME ? 'skerry' : `skerry-${hashOf(root, 'hex').slice(0, 8)}`;

const shell = process.env.SHELL || userInfo().shell || '/bin/sh';

/** Shells differ in how they quote, so the login shell gets this line, and sh gets the paths from a variable. */
const LINE = `exec /bin/sh -c 'eval "$SKERRY_START"'`;
const start = [
  'exec',
  'env',
  '-u',
  'SKERRY_START',
  `SKERRY_HOME=${root}`,
  process.execPath,
  installation.cli,
  'restart',
];

/** Through the login shell, whose environment agents then get. tcsh takes `-l` only alone. */
const command = [
  '/usr/bin/env',
  `SKERRY_START=${start.map(shellQuote).join(' ')}`,
  ...(basename(shell).endsWith('csh') ? ['/bin/sh', '-c', 'echo "$1" | "$0" -l', shell] : [shell, '-l', '-c']),
  LINE,
];

type Manager = { program: string[]; file: string; text: string; register: string[][]; unregister: string[] };

function systemd(): Manager {
  const words = command.map((word) => JSON.stringify(word).replaceAll(/[%$]/g, '$&$&'));
  const unit = `${name}.service`;
  return {
    program: ['systemctl', '--user'],
    file: join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd/user', unit),
    text: `[Unit]
Description=Skerry

[Service]
Type=oneshot
RemainAfterExit=yes
KillMode=process
OOMPolicy=continue
ExecStart=${words.join(' ')}

[Install]
WantedBy=default.target
`,
    register: [
      ['enable', unit],
      ['restart', unit],
    ],
    unregister: ['disable', '--now', unit],
  };
}

function launchd(): Manager {
  const file = join(homedir(), 'Library/LaunchAgents', `${name}.plist`);
  const domain = `gui/${userInfo().uid}`;
  const words = command.map((word) => `<string>${word.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</string>`);
  return {
    program: ['launchctl'],
    file,
    text: `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
  <key>Label</key><string>${name}</string>
  <key>ProgramArguments</key><array>${words.join('')}</array>
  <key>RunAtLoad</key><true/>
  <key>AbandonProcessGroup</key><true/>
  <key>ProcessType</key><string>Interactive</string>
</dict></plist>
`,
    // A label that was once disabled stays so, and cannot be bootstrapped.
    register: [
      ['enable', `${domain}/${name}`],
      ['bootstrap', domain, file],
    ],
    unregister: ['bootout', `${domain}/${name}`],
  };
}

const {
  program: [program = '', ...flags],
  file,
  text,
  register,
  unregister,
} = process.platform === 'darwin' ? launchd() : systemd();

export const serviceFile = file;

const manage = (args: string[]) => runProgram([requireProgram([program], process.env), ...flags, ...args], {});

/** Returns whether there was one. A manager that is not running has nothing to forget. */
export async function removeService() {
  if (!existsSync(file)) return false;
  await manage(unregister);
  rmSync(file);
  return true;
}

/** From `folder` up to `top`, as far as nothing else has come to be in them. */
function removeEmpty(folder: string, top: string) {
  for (let at = folder; at.startsWith(top) && readdirSync(at).length === 0; at = dirname(at)) rmdirSync(at);
}

export async function installService() {
  requireProgram([program], process.env);
  await removeService();
  const made = mkdirSync(dirname(file), { recursive: true });
  replaceFile(file, text, 0o644);
  for (const args of register) {
    const { code, complaint } = await manage(args);
    if (code === 0) continue;
    await removeService();
    if (made) removeEmpty(dirname(file), made);
    throw new SkerryError('UNAVAILABLE', `${program} refused, so no service was installed: ${complaint}`);
  }
}
