/** The package as users get it: outside the checkout, with no build tools, on the oldest and on a new Node. */
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launch } from '../harness/agents.ts';
import { test } from '../harness/fixtures.ts';
import { createSandbox, ROOT } from '../harness/sandbox.ts';
import { run, skerryIn } from '../harness/skerry.ts';
import { leaveRoot, throughCli } from '../harness/unprivileged.ts';

/** Where no prebuilt SQLite can be fetched, each install compiles it. */
const INSTALL_MS = 10 * 60 * 1000;

const OWN_MAJOR = Number.parseInt(process.versions.node);
const nodePath = (major: number) =>
  major === OWN_MAJOR ? process.execPath : join(ROOT, `.cache/node-${major}/bin/node`);

/** scripts/install.js fetches other Nodes, and says so when it cannot. The test's name shows which one ran. */
const nodeNear = (major: number) => (existsSync(nodePath(major)) ? major : OWN_MAJOR);

const scratch = mkdtempSync(join(tmpdir(), 'skerry-install-'));
const source = join(scratch, 'source');

/** As a user's shell would run it: with none of the variables of the npm that runs the tests. */
async function succeed(command: string[], cwd: string, extra = {}) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV|VITEST)/.test(name)));
  const result = await run(command, { cwd, env: { ...env, ...extra } });
  expect(result.code, `${command.join(' ')}\n${result.stderr}`).toBe(0);
  return result.stdout.trim();
}

beforeAll(async () => {
  const files = (await succeed(['git', 'ls-files', '--cached', '--others', '--exclude-standard'], ROOT)).split('\n');
  for (const file of files.filter((name) => existsSync(join(ROOT, name)))) cpSync(join(ROOT, file), join(source, file));
  const git = ['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Snapshot']]) await succeed([...git, ...args], source);
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

async function tarball() {
  symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'));
  await succeed(['npm', 'pack', '--pack-destination', scratch], source);
  rmSync(join(source, 'node_modules'));
  return [
    join(
      scratch,
      readdirSync(scratch).find((name) => name.endsWith('.tgz')),
    ),
  ];
}

const gitUrl = () => ['--install-links', '--allow-git=root', `git+file://${source}`];

/** Each takes a minute or more, so `npm run test:installs` has the other pairs. They need the registry, which the slow tier cannot reach. */
const INSTALLS = process.env.OTHER_INSTALLS
  ? [
      ['a tarball', nodeNear(20), 11, 'a user who is not root', tarball],
      ['a git URL', nodeNear(24), 12, 'a user who is not root', gitUrl],
    ]
  : [
      ['a tarball', nodeNear(24), 12, 'this user', tarball],
      ['a git URL', nodeNear(20), 11, 'this user', gitUrl],
    ];

test.for(INSTALLS)(
  'installed from %s on Node %i with npm %i by %s, it does the main job',
  { timeout: INSTALL_MS },
  async ([, major, npm, user, spec], { model }) => {
    const node = nodePath(major);
    const prefix = mkdtempSync(join(scratch, 'prefix-'));
    const sandbox = createSandbox({ modelUrl: model.url, node });
    const from = await spec();
    const become = user === 'this user' ? [] : leaveRoot(scratch, sandbox.root);
    const own = become.length > 0 && {
      HOME: scratch,
      npm_config_registry: await succeed(['npm', 'config', 'get', 'registry'], ROOT),
    };
    // Headers come from the Node in use. An unoptimised SQLite compiles several times faster.
    const build = {
      PATH: `${dirname(node)}:${process.env.PATH}`,
      npm_config_nodedir: dirname(dirname(node)),
      CFLAGS: '-O0',
      CXXFLAGS: '-O0 -fno-lto',
      JOBS: 'max',
      ...own,
    };
    const install = [...become, 'npx', '--yes', `npm@${npm}`, 'install', '--global', '--allow-scripts=better-sqlite3'];
    await succeed([...install, '--prefix', prefix, ...from], scratch, build);
    expect(readdirSync(join(prefix, 'lib/node_modules/skerry')).toSorted()).toEqual([
      'LICENSE',
      'README.md',
      'dist',
      'docs',
      'examples',
      'node_modules',
      'package.json',
      'types',
    ]);

    const installed = skerryIn(sandbox, [...become, join(prefix, 'bin/skerry')]);
    const skerry = become.length > 0 ? throughCli(installed) : installed;
    onTestFinished(skerry.dispose);
    const { url } = await skerry.start();
    expect((await skerry.json('doctor')).checks[0].detail).toMatch(`v${major}.`);
    expect(await (await fetch(url)).text()).toContain('<script');

    const cue = model.script(
      'the main job',
      { shell: 'touch made.txt' },
      { tool: 'mcp__skerry__agent_list' },
      { say: 'Made.' },
    );
    const agent = await launch(skerry, { prompt: cue });
    const item = await agent.request();
    await skerry.crash();
    await skerry.json('inbox', 'answer', item.id, 'allow');
    expect(await agent.reply()).toBe('Made.');
    expect([existsSync(join(skerry.project, 'made.txt')), model.results(cue)[1]]).toEqual([
      true,
      expect.stringContaining(agent.id),
    ]);
  },
);
