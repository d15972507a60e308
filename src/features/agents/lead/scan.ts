/** What the lead may learn of the machine at its first meeting. Only names and dates are read: no file is opened, and nothing runs. */
import { readdir, stat } from 'node:fs/promises';
import { homedir, machine, type } from 'node:os';
import { join } from 'node:path';
import { visible } from '../../../contract/visible.ts';
import { findProgram, foldersOnPath } from '../../../platform/folders.ts';

/** As in ~/src/github.com/owner/project. */
const MAX_DEPTH = 4;
const MAX_FOLDERS = 5000;
const MAX_PROJECTS = 40;

/** No projects lie in the first few. For the others, macOS would put up a dialog of its own. */
const SKIPPED = new Set([
  'node_modules',
  'Library',
  'snap',
  'Applications',
  'Downloads',
  'Movies',
  'Music',
  'Pictures',
  ...(process.platform === 'darwin' ? ['Desktop', 'Documents'] : []),
]);

const TELLING =
  /^(?:package\.json|Cargo\.toml|go\.mod|pyproject\.toml|requirements\.txt|Gemfile|pom\.xml|build\.gradle(?:\.kts)?|composer\.json|mix\.exs|Package\.swift|CMakeLists\.txt|Makefile|Dockerfile|flake\.nix|(?:AGENTS|CLAUDE)\.md)$/;

const TOOLS =
  'git gh node pnpm bun deno python3 uv cargo go java ruby php dotnet swift make docker podman kubectl terraform';

export const SCAN_TERMS = `It lists the folders of your home, ${MAX_DEPTH} deep, to find git repositories: their paths, when each last changed, and which build files each has. It also notes your system and the developer tools on your PATH.

No file is opened, and hidden folders and links are passed over. Skerry sends nothing. The list goes to the agent that asks, and so to its model.`;

async function findProjects(home: string) {
  const projects = [];
  const queue = [{ path: '', depth: 0 }];
  for (const { path, depth } of queue) {
    const entries = await readdir(join(home, path), { withFileTypes: true }).catch(() => []);
    // A home that is a repository of dotfiles still holds projects.
    const git =
      depth > 0 &&
      entries.some(({ name }) => name === '.git') &&
      (await stat(join(home, path, '.git')).catch(() => undefined));
    if (git)
      projects.push({
        path,
        at: git.mtime,
        files: entries.map(({ name }) => name).filter((name) => TELLING.test(name)),
      });
    if (git || depth === MAX_DEPTH) continue;
    for (const entry of entries)
      if (entry.isDirectory() && !entry.name.startsWith('.') && !SKIPPED.has(entry.name) && queue.length < MAX_FOLDERS)
        queue.push({ path: join(path, entry.name), depth: depth + 1 });
  }
  return { projects: projects.sort((a, b) => Number(b.at) - Number(a.at)), isCut: queue.length === MAX_FOLDERS };
}

export async function scan(clis: string[]) {
  const { projects, isCut } = await findProjects(homedir());
  const tools = TOOLS.split(' ').filter((tool) => findProgram(tool, foldersOnPath(process.env.PATH)));
  return [
    `System: ${type()} ${machine()}`,
    `Agent CLIs: ${clis.join(', ') || 'none'}`,
    `Tools: ${tools.join(', ') || 'none'}`,
    `Repositories in ${homedir()}, newest first: ${projects.length}`,
    ...projects
      .slice(0, MAX_PROJECTS)
      .map(({ path, at, files }) =>
        `- ${visible(JSON.stringify(`~/${path}`))} ${at.toISOString().slice(0, 10)} ${files.join(' ')}`.trimEnd(),
      ),
    ...(projects.length > MAX_PROJECTS ? [`The ${projects.length - MAX_PROJECTS} oldest are left out.`] : []),
    ...(isCut ? [`Only ${MAX_FOLDERS} folders were looked at, so there may be more.`] : []),
  ].join('\n');
}
