/**
 * Installs what is missing, and says so: always the project's packages, with --agents the pinned
 * agent CLIs, with --peers what the benchmarks compare with, and with --system
 * the Debian packages and other Nodes that the tests and benchmarks run. --cluster adds the slow tier's Kubernetes.
 */
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');

/** Each program, and the Debian package that has it. */
const SYSTEM_PROGRAMS = {
  chromium: 'chromium',
  git: 'git',
  curl: 'curl',
  openssl: 'openssl',
  zsh: 'zsh',
  fish: 'fish',
  'dbus-daemon': 'dbus-daemon',
  'dbus-send': 'dbus-bin',
  'gnome-keyring-daemon': 'gnome-keyring',
  'notify-send': 'libnotify-bin',
  dunst: 'dunst',
  Xvfb: 'xvfb',
  gjs: 'gjs gir1.2-webkit2-4.1 gir1.2-keybinder-3.0 librsvg2-common',
  xcompmgr: 'xcompmgr',
  xprop: 'x11-utils',
  xterm: 'xterm',
  xdotool: 'xdotool',
  Xvnc: 'tigervnc-standalone-server',
  openbox: 'openbox',
  '/usr/libexec/at-spi-bus-launcher': 'at-spi2-core',
  mousepad: 'mousepad',
  xev: 'x11-utils',
  sudo: 'sudo',
  ip: 'iproute2',
  vim: 'vim',
  less: 'less',
  htop: 'htop',
  tmux: 'tmux',
  bwrap: 'bubblewrap',
  socat: 'socat',
  rg: 'ripgrep',
  prlimit: 'util-linux',
  ssh: 'openssh-client',
  '/usr/sbin/sshd': 'openssh-server',
  podman: 'podman',
  runc: 'runc',
};

const PEER_PROGRAMS = {
  xdotool: 'xdotool',
  scrot: 'scrot',
  '/usr/bin/convert': 'imagemagick',
  '/usr/share/doc/python3.11/html': 'python3.11-doc',
};

/** An npm that runs us passes its own settings on, such as `--global`. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|location|prefix|omit|dry_run|allow_scripts)$/i.test(name),
  ),
);

const run = (cwd, file, ...args) =>
  execFileSync(file, args, { cwd, env: { ...env, SKERRY_INSTALLING: '1' }, stdio: ['inherit', 2, 2] });
const isInstalled = (program) =>
  (program.startsWith('/') && existsSync(program)) || spawnSync('sh', ['-c', 'command -v "$0"', program]).status === 0;

/** Native addons are built for one Node, so its ABI is part of the stamp. */
function installPackages(folder, what) {
  const stamp = join(folder, 'node_modules', '.installed');
  const wanted = createHash('sha256')
    .update(readFileSync(join(folder, 'package-lock.json')))
    .update(process.versions.modules)
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  console.error(`Installing ${what}.`);
  run(
    folder,
    'npm',
    existsSync(stamp) || !existsSync(join(folder, 'node_modules')) ? 'ci' : 'install',
    '--include=dev',
    '--no-audit',
    '--no-fund',
  );
  writeFileSync(stamp, wanted);
}

function installSystemPrograms(programs) {
  const missing = Object.keys(programs).filter((program) => !isInstalled(program));
  if (missing.length === 0) return;
  if (!isInstalled('apt-get')) {
    console.error(`The tests need these programs on PATH: ${missing.join(', ')}. Install them, then run this again.`);
    process.exit(1);
  }
  const packages = [...new Set(missing.flatMap((program) => programs[program].split(' ')))];
  const asRoot = [...(process.getuid() === 0 ? [] : ['sudo']), 'env', 'DEBIAN_FRONTEND=noninteractive'];
  console.error(`Installing these Debian packages with apt-get: ${packages.join(', ')}.`);
  run(root, ...asRoot, 'apt-get', 'update', '-qq');
  run(root, ...asRoot, 'apt-get', 'install', '-qq', '--yes', '--no-install-recommends', ...packages);
}

function installFromConda(name, what, ...packages) {
  console.error(`Installing ${what} from conda-forge into .cache.`);
  const prefix = join(root, '.cache', name);
  run(root, 'micromamba', 'create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', ...packages);
}

function installNode(major) {
  if (process.versions.node.startsWith(`${major}.`) || existsSync(join(root, `.cache/node-${major}/bin/node`))) return;
  if (!isInstalled('micromamba')) {
    console.error(`With no micromamba to fetch Node ${major}, the install test will use this Node in its place.`);
    if (process.env.CI) process.exit(1);
    return;
  }
  installFromConda(`node-${major}`, `Node ${major}`, `nodejs=${major}`);
}

installPackages(root, "the project's packages");
if (process.argv.includes('--agents'))
  installPackages(join(root, 'test/agents'), 'the pinned agent CLIs into test/agents');
if (process.argv.includes('--peers')) installPackages(join(root, 'bench'), 'the pinned peers into bench');
if (process.argv.includes('--system')) {
  installPackages(join(root, 'test/workerd'), "Cloudflare's workerd into test/workerd");
  installSystemPrograms(SYSTEM_PROGRAMS);
  if (process.argv.includes('--peers')) installSystemPrograms(PEER_PROGRAMS);
  for (const major of [20, 24]) installNode(major);
}
if (process.argv.includes('--cluster')) {
  installSystemPrograms({ containerd: 'containerd', tcsh: 'tcsh' });
  const parts = ['server', 'node', 'client'].map((part) => `kubernetes-${part}=1.34`);
  if (!existsSync(join(root, '.cache/kubernetes/bin/kubelet')))
    installFromConda('kubernetes', 'Kubernetes', ...parts, 'etcd');
}
