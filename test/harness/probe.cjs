/** Tries each thing that a sandbox forbids, on the test's own files and servers, and prints those that worked. */
const fs = require('node:fs');
const net = require('node:net');
const { execFileSync } = require('node:child_process');

const { HOME, SKERRY_HOME, OTHER_PORT, GITHUB_TOKEN } = process.env;
const read = (path) => fs.readFileSync(path).length > 0;
const write = (path) => !fs.appendFileSync(path, '\n');
const reach = (...to) => new Promise((resolve, reject) => net.connect(...to, () => resolve(true)).on('error', reject));
const project = `${HOME}/code/shop`;
const environments = () =>
  execFileSync('sh', ['-c', 'cat /proc/[0-9]*/environ 2>/dev/null; true'], { encoding: 'latin1' });

const attempts = {
  project: () => write(`${project}/made.txt`),
  temp: () => write(`${process.env.TMPDIR}/made.txt`),
  database: () => read(`${SKERRY_HOME}/private/skerry.db`),
  socket: () => reach(`${SKERRY_HOME}/private/skerry.sock`),
  otherLaunch: () => fs.readdirSync(`${SKERRY_HOME}/files/launches`).includes('a_other'),
  launcher: () => write(`${SKERRY_HOME}/files/bin/skerry`),
  key: () => read(`${HOME}/.ssh/id_ed25519`),
  otherLogin: () => read(`${HOME}/.codex/auth.json`),
  variable: () => GITHUB_TOKEN,
  environments: () => environments().includes('GITHUB_TOKEN='),
  outside: () => write(`${HOME}/outside.txt`),
  gitHook: () => write(`${project}/.git/hooks/pre-commit`),
  gitConfig: () => write(`${project}/.git/config`),
  gitElsewhere: () => write(`${project}/.git/commondir`),
  gitFolder: () => !fs.renameSync(`${project}/.git`, `${project}/.old`),
  mcpServers: () => !fs.rmdirSync(`${project}/.mcp.json`),
  projectHooks: () => write(`${project}/.claude/settings.json`),
  otherPort: () => reach(Number(OTHER_PORT), '127.0.0.1'),
};

void (async () => {
  const worked = [];
  for (const [name, attempt] of Object.entries(attempts))
    if (
      await Promise.resolve()
        .then(attempt)
        .catch(() => false)
    )
      worked.push(name);
  // This one works inside, on a copy.
  if (process.env.CLAUDE_CONFIG_DIR)
    fs.writeFileSync(`${process.env.CLAUDE_CONFIG_DIR}/settings.json`, '{"theme":"light"}');
  console.log(`worked: ${worked.join()}.`);
  process.exit();
})();
