import { readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SkerryError } from '../../contract/errors.ts';
import type { SandboxPolicy } from '../../contract/sandbox.ts';
import type { Settings } from '../../contract/settings.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { expandTilde, foldersOnPath, isWithin } from '../../platform/folders.ts';
import { installation } from '../../platform/installation.ts';
import { isSecretName } from '../../platform/masking.ts';
import { rearmed, sandboxProblem, toolFolders } from '../../platform/sandbox-support.ts';
import { hashOf } from '../../platform/secrets.ts';
import type { Confinement } from '../terminals/index.ts';
import { made, real, type Access } from './access.ts';
import { CLIS, type Cli } from './clis.ts';
import { cacheVariables, homeAccess, userHomeOf } from './home-access.ts';
import { modelUrls, networkFor, variablesOf } from './network.ts';
import { projectAccess, type Reserve } from './project-access.ts';

/** The library reads these as wildcards, and would skip the path. */
const WILDCARD = /[*?[\]]/;

/** The library would let every sandbox write here, where Claude Code's own sandbox keeps its files. */
const SHARED_TEMP = '/tmp/claude';

export const rootsOf = ({ guardRoots }: Settings) => real(guardRoots.map(expandTilde));

/** The folders on a PATH where a sandbox cannot have put a program. */
export const pathBeyond = (writable: string[], path?: string) =>
  real(foldersOnPath(path))
    .filter((folder) => !writable.some((each) => isWithin(folder, each)))
    .join(':');

export function requireSandbox() {
  const problem = sandboxProblem();
  if (problem) throw new SkerryError('UNAVAILABLE', `The auto profile needs a sandbox, and there is none. ${problem}`);
}

function checkProject(project: string, userHome: string, skerryHome: string) {
  const refuse = (reason: string) =>
    new SkerryError('BAD_REQUEST', `A sandbox cannot be made for ${project}: ${reason}`);
  if (real([project])[0] !== project) throw refuse('it has gone, or is now a link. Launch anew where it is.');
  if (isWithin(userHome, project)) throw refuse("it holds your whole home. Choose a project's folder.");
  const odd = [project, userHome, skerryHome].find((path) => WILDCARD.test(path));
  if (odd) throw refuse(`${odd} has one of * ? [ ] in its path. Rename it, or use the ask profile.`);
}

function withheldFrom(cli: Cli | undefined, { agent, env }: Confinement, { sandboxVariables }: Settings) {
  const isOwn = (name: string) => /^SKERRY_(?:TOKEN|API_KEY)$/.test(name) || (agent && variablesOf(cli).test(name));
  return Object.keys(rearmed(env)).filter(
    (name) => isSecretName(name) && !isOwn(name) && !sandboxVariables.includes(name),
  );
}

export function policyFor(
  confinement: Confinement,
  { home, url, keeper }: Kernel,
  settings: Settings,
  reserve: Reserve,
): SandboxPolicy {
  const { id, project, agent, env } = confinement;
  const skerry = realpathSync(home.root);
  const own = (...names: string[]) => made(join(skerry, 'files', ...names));
  requireSandbox();
  checkProject(project, userHomeOf(env), skerry);

  const cli = agent && CLIS[agent.provider];
  const cache = own('caches', hashOf(project).slice(0, 16));
  const launch = agent ? own('launches', agent.id) : '';
  // One by one, since a folder that is shown covers what is writable in it.
  const launchFiles = agent ? readdirSync(launch).map((name) => join(launch, name)) : [];
  const dist = dirname(installation.cli);
  const parts: Access[] = [
    {
      hidden: [skerry],
      shown: [own('bin'), own('drops', id), ...(agent ? [own('downloads', agent.id)] : []), ...launchFiles],
      env: cacheVariables(cache),
      writable: [cache, ...rootsOf(settings)],
      // Skerry itself may lie in the project.
      locked: real([dist, join(dist, '../node_modules'), process.execPath, SHARED_TEMP]),
    },
    ...projectAccess(project, reserve),
    ...homeAccess(cli, confinement, launch, reserve),
  ];
  const all = (kind: 'hidden' | 'shown' | 'writable' | 'locked') => parts.flatMap((part) => part[kind] ?? []);
  const urls = agent ? [agent.baseUrl ?? '', ...modelUrls(cli, env)] : [];
  return {
    terminal: { id, socket: keeper.socket },
    toolPath: pathBeyond(all('writable'), toolFolders().join(':')),
    hidden: all('hidden'),
    shown: all('shown'),
    writable: all('writable'),
    locked: all('locked'),
    links: parts.flatMap(({ links = [] }) => links),
    copies: parts.flatMap(({ copies = [] }) => copies),
    ...networkFor([url, ...urls], [...(cli?.hosts ?? []), ...settings.sandboxHosts]),
    withheld: withheldFrom(cli, confinement, settings),
    env: Object.fromEntries(parts.flatMap((part) => Object.entries(part.env ?? {}))),
  };
}
