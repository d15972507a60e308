import { basename, resolve } from 'node:path';
import { isWithin } from '../../../platform/folders.ts';
import { pathIn } from '../shell/scope.ts';
import { isExact, isOpen, SOME } from '../text.ts';
import { readOptions, type Invocation, type Program } from './invocation.ts';

type Options = ReturnType<typeof readOptions> & { args: string[]; exists: (path: string) => boolean };

const isForced = ({ has }: Options) => has('-f --force');
const verbIs =
  (...verbs: string[]) =>
  ({ operands }: Options) =>
    verbs.includes(operands[0] ?? '');

/** What loses commits or changes that exist nowhere else. */
const DISCARDS: Record<string, (options: Options) => boolean> = {
  reset: ({ has }) => has('--hard --merge'),
  clean: ({ has }) => !has('-n --dry-run'),
  checkout: (options) => {
    const { args, operands, has, exists } = options;
    if (has('-b -B --orphan --ours --theirs -p')) return isForced(options);
    return (
      isForced(options) ||
      args.includes('--') ||
      operands.length > 1 ||
      operands.some((path) =>
        isExact(path) ? /^\.|\.\w+$/.test(path) && exists(path) : !isOpen(path) && path.includes('/'),
      )
    );
  },
  switch: (options) => isForced(options) || options.has('--discard-changes'),
  restore: ({ has }) => has('-W --worktree') || !has('-S --staged --ours --theirs'),
  stash: verbIs('drop', 'clear'),
  branch: (options) => options.has('-D') || (options.has('-d --delete') && isForced(options)),
  worktree: (options) => verbIs('remove')(options) && isForced(options),
  submodule: (options) => verbIs('deinit')(options) && isForced(options),
  rm: (options) => isForced(options) && !options.has('--cached') && options.operands.includes('.'),
  reflog: verbIs('expire', 'delete'),
  gc: ({ values }) => values('--prune').some((age) => age === 'now' || age === 'all'),
  prune: ({ has }) => !has('-n --dry-run'),
  'update-ref': ({ has }) => has('-d'),
};

const REWRITES: Record<string, (options: Options) => boolean> = {
  push: ({ has, operands }) =>
    !has('-n --dry-run') &&
    (has('-f -d --force --force-with-lease --delete --mirror --prune') || operands.some((ref) => /^[+:]/.test(ref))),
  'filter-branch': () => true,
  'filter-repo': ({ has }) => !has('--analyze --dry-run'),
};

/** These change the repository that they are run in. */
const CHANGES =
  /^(?:add|am|apply|checkout|cherry-pick|clean|commit|merge|mv|pull|push|rebase|reset|restore|revert|rm|stash|switch)$/;

/** Settings whose value git runs as a command. */
const COMMAND_SETTING = /^(?:alias\.[^=]+=!|core\.(?:pager|editor|sshcommand|fsmonitor)=|credential\.helper=!)([^]+)/i;

const hasRule = (table: typeof DISCARDS, verb: string, options: Options) =>
  Object.hasOwn(table, verb) && table[verb]?.(options);

function config({ touch, scope }: Invocation, { operands, has }: Options) {
  const writes = operands.length > 1 && !has('--get --get-all --get-regexp') && operands[0] !== 'get';
  if (!writes && !has('--unset --unset-all')) return;
  if (has('--global --system'))
    touch('write', [has('--global') ? `${scope.run.world.userHome}/.gitconfig` : '/etc/gitconfig']);
  else if (COMMAND_SETTING.test(operands.slice(-2).join('=')))
    touch('write', [`${scope.run.world.project}/.git/config`]);
}

function git(invocation: Invocation) {
  const { args: all, scope, find, touch, script } = invocation;
  const global = readOptions(all, '-C -c --git-dir --work-tree', true);
  const [verb = '', ...args] = global.operands;
  const folder = global.values('-C --work-tree').reduce((cwd, next) => pathIn({ ...scope, cwd }, next), scope.cwd);
  const within = (path: string) => pathIn({ ...scope, cwd: folder }, path);
  const options = {
    ...readOptions(args, '-m -b -B -F -x -o -e -s --exec --depth --branch --output'),
    args,
    exists: (path: string) => scope.run.world.exists(within(path)),
  };
  const { operands, values } = options;

  for (const setting of global.values('-c')) script(COMMAND_SETTING.exec(setting)?.[1] ?? '');
  const alias = global.values('-c').find((setting) => setting.startsWith(`alias.${verb}=`));
  if (alias) invocation.run(['git', '-C', folder, ...alias.slice(alias.indexOf('=') + 1).split(' '), ...args]);
  if (hasRule(REWRITES, verb, options)) find('git-history');
  if (hasRule(DISCARDS, verb, verb === 'clean' ? { ...options, ...readOptions(args, '-e') } : options))
    find('git-discard');
  if (CHANGES.test(verb) && !(verb === 'stash' && verbIs('list', 'show')(options)) && folder.startsWith('/'))
    touch('write', [`${folder}/${SOME}`]);

  if (verb === 'clone') invocation.create(within(operands[1] ?? basename(operands[0] ?? '', '.git')), '');
  if (verb === 'config') config(invocation, options);
  else if (verb === 'clone' || verb === 'init') touch('write', [within(operands[verb === 'clone' ? 1 : 0] ?? SOME)]);
  else if (verb === 'worktree' && operands[0] === 'add') touch('write', [within(operands[1] ?? SOME)]);
  else if (verb === 'rebase') values('-x --exec').forEach((command) => script(command));
  else if (verb === 'submodule' && operands[0] === 'foreach')
    script(
      args
        .slice(args.indexOf('foreach') + 1)
        .filter((arg, at) => at > 0 || !arg.startsWith('--'))
        .join(' '),
    );
  else if (verb.startsWith('credential') && verbIs('fill', 'get')(options)) find('credentials');
  else if (/^(?:add|diff|hash-object)$/.test(verb)) touch('mention', operands.map(within));

  const { project } = scope.run.world;
  const isInProject = folder.startsWith('/') && isWithin(resolve(folder), project);
  if (verb === 'rev-parse' && args.includes('--show-toplevel')) return `${isInProject ? project : folder}\n`;
  if (verb === 'rev-parse' && args.includes('--git-dir')) return `${project}/.git\n`;
  return /^(?:ls-files|diff|grep|rev-parse|describe|branch)$/.test(verb) ? `0${SOME}\n` : undefined;
}

export const GIT: Record<string, Program> = { git };
