/**
 * Runs a command in an OS sandbox: `sandbox-outside POLICY FILE ARGS...`. It holds the sandbox's proxy, and is the
 * terminal's own program, so both outlive the daemon.
 */
import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { SandboxManager } from '@anthropic-ai/sandbox-runtime';
import { httpCall } from '../../client/http.ts';
import { messageOf } from '../../contract/errors.ts';
import type { SandboxPolicy } from '../../contract/sandbox.ts';
import { shellQuote } from '../../contract/shell-quote.ts';
import { MARK_VARIABLE, type Env } from '../../platform/environment.ts';
import { installation } from '../../platform/installation.ts';
import { isLinux, releaseTerminal } from '../../platform/libc.ts';
import { exitCodeOf } from '../../platform/programs.ts';
import { rearmed } from '../../platform/sandbox-support.ts';
import type { Start } from '../channel.ts';
import { carryPorts } from './ports.ts';

/** A program that retries at once must not ask again at once. */
const DENIAL_MS = 60_000;

const PROXY_VARIABLE = /^(?:https?|all|no)_proxy$/i;
const LOOPBACK = 'localhost,127.0.0.1,::1';

const [json = '', ...command] = process.argv.slice(2);
const policy = JSON.parse(json) as SandboxPolicy;
const { terminal, links, ports, toolPath } = policy;
const { id = '', socket = '' } = terminal ?? {};
const call = httpCall({ socket });
const answers = new Map<string, Promise<boolean>>();

function mayReach({ host, port = 443 }: { host: string; port?: number }) {
  const key = `${host}:${port}`;
  async function ask() {
    const { allowed } = await call('sandbox.reach', { id, host, port }).catch(() => ({ allowed: false }));
    if (!allowed) setTimeout(() => answers.delete(key), DENIAL_MS);
    return allowed;
  }
  const answer = answers.get(key) ?? ask();
  answers.set(key, answer);
  return answer;
}

/** Returns the command's environment, and leaves here only what the library needs: it starts programs outside. */
function takeEnvironment(temp: string) {
  const given = Object.entries(rearmed(process.env as Env));
  for (const name of Object.keys(process.env))
    if (name !== 'HOME' && name !== MARK_VARIABLE && !PROXY_VARIABLE.test(name)) delete process.env[name];
  process.env.PATH = toolPath;
  return {
    ...Object.fromEntries(given.filter(([name]) => !PROXY_VARIABLE.test(name) && !policy.withheld.includes(name))),
    ...policy.env,
    TMPDIR: temp,
    CLAUDE_CODE_TMPDIR: temp,
    // The library would also send private networks past its proxy, where there is no route.
    NO_PROXY: LOOPBACK,
    no_proxy: LOOPBACK,
    NODE_USE_ENV_PROXY: '1',
  };
}

/** The library gives its helpers 0.6 s to start, which a busy machine can miss. */
async function initialize(temp: string, triesLeft = 5): Promise<void> {
  await SandboxManager.initialize(
    {
      network: { allowedDomains: policy.hosts, deniedDomains: [], allowLocalBinding: true },
      filesystem: {
        denyRead: policy.hidden,
        // bubblewrap shows whatever is writable. Seatbelt would keep it unreadable inside a hidden folder.
        allowRead: [...policy.shown, ...policy.writable.filter((path) => !isLinux && !policy.hidden.includes(path))],
        allowWrite: [...policy.writable, temp],
        denyWrite: policy.locked,
      },
      allowPty: true,
      seccomp: { applyPath: installation.sandbox.seccomp },
      javaAgentJarPath: installation.sandbox.javaAgent,
    },
    terminal && mayReach,
  ).catch(async (error: unknown) => {
    if (triesLeft === 1 || !messageOf(error).includes('bridge sockets')) throw error;
    await SandboxManager.reset();
    return initialize(temp, triesLeft - 1);
  });
}

async function run(temp: string) {
  const files = policy.copies.map(([path, source]): Start['files'][number] => [path, readFileSync(source, 'base64')]);
  const start: Start = {
    type: 'start',
    command,
    files,
    cwd: process.cwd(),
    env: takeEnvironment(temp),
    links,
    ports,
    toolPath,
    hasTerminal: terminal !== undefined,
  };
  // The library guards names in our own folder by making files of them, which would litter the project.
  process.chdir(dirname(installation.sandbox.inside));
  await initialize(temp);
  const wrapped = await SandboxManager.wrapWithSandbox(
    `exec ${[process.execPath, installation.sandbox.inside].map(shellQuote).join(' ')}`,
  );

  // A hang-up must reach the program, and not end the sandbox around it first.
  const child = spawn('/bin/sh', ['-c', `trap '' HUP INT QUIT; exec ${wrapped}`], { stdio: [0, 1, 2, 'ipc'] });
  child.once('message', () => child.send(start));
  carryPorts(child, ports, (served) => void call('sandbox.serve', { id, ports: served }).catch(() => undefined));
  return exitCodeOf(child);
}

for (const signal of ['SIGHUP', 'SIGINT', 'SIGQUIT']) process.on(signal, () => undefined);
process.on('SIGTERM', () => process.exit(128 + constants.signals.SIGTERM));
if (isLinux && terminal) releaseTerminal();

const temp = realpathSync(mkdtempSync(join(tmpdir(), 'skerry-sandbox-')));
// However this process ends, its pipe closes. The library's own programs are in its group, and would stay behind.
spawn('/bin/sh', ['-c', `trap '' HUP INT QUIT; read _; /bin/rm -rf "$0"; kill 0`, temp], {
  env: {},
  stdio: ['pipe', 'ignore', 'ignore'],
});
void run(temp)
  .catch((error: unknown) => {
    console.error(`The sandbox could not be set up: ${messageOf(error)}`);
    return 1;
  })
  .then((code) => SandboxManager.reset().finally(() => process.exit(code)));
