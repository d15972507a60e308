/** Programs that act on disks, on the whole machine, on stored secrets, and on Skerry. */
import { actions, isActionName } from '../../../contract/registry.ts';
import type { RuleName } from '../rules.ts';
import { named, readOptions, type Program } from './invocation.ts';

/** The verbs come early, and some patterns would be slow on a very long line. */
const MAX_LINE_CHARS = 500;

/** Applies when the arguments, joined by spaces, match. Asking for help is always harmless. */
const when =
  (rule: RuleName, pattern = /^/): Program =>
  ({ name, args, find }) => {
    const line = args.join(' ').slice(0, MAX_LINE_CHARS);
    if (pattern.test(line) && !/^(?:--help|--version)$/.test(line))
      find(rule, rule === 'system' ? undefined : `\`${[name, ...args.slice(0, 2)].join(' ')}\``);
  };

const PERSON_COMMANDS = /^(?:|open|attach|restart|quit|settings|activity)$/;

const skerry: Program = ({ args, scope, find }) => {
  const [noun = '', verb = ''] = args;
  const name = `${noun}.${verb}`;
  const isPersonOnly = isActionName(name)
    ? !(actions[name].callers as readonly string[]).includes('agent')
    : PERSON_COMMANDS.test(noun);
  // Another home is another Skerry, such as one under development.
  const isOurs =
    scope.variables.get('SKERRY_HOME') === scope.run.world.skerryHome ||
    !scope.variables.get('SKERRY_HOME')?.startsWith('/');
  if (isPersonOnly && isOurs && !args.includes('--help')) find('person-only', `skerry ${noun} ${verb}`.trim());
};

export const MACHINE_PROGRAMS: Record<string, Program> = {
  skerry,

  ...named(
    'mkfs mke2fs mkswap mkdosfs newfs wipefs blkdiscard badblocks fsck e2fsck resize2fs tune2fs debugfs cfdisk',
    when('disk'),
  ),
  ...named('pvcreate pvremove vgremove lvremove lvreduce swapoff', when('disk')),
  ...named('fdisk sfdisk gdisk sgdisk parted', when('disk', /^(?!-l\b|--list|.*\bprint$)/)),
  ...named(
    'cryptsetup mdadm hdparm nvme zpool zfs btrfs dmsetup',
    when('disk', /format|erase|destroy|delete|remove|--create|--zero|--stop|sanitize|rollback/i),
  ),
  diskutil: when('disk', /erase|partition|zero|random|reformat|delete/i),
  ...named('mount umount', when('disk', /^(?!-l$|-t \S+$)./)),

  ...named(
    'shutdown reboot halt poweroff init telinit iptables nft ufw pfctl csrutil spctl nvram insmod rmmod modprobe',
    when('system'),
  ),
  ...named('passwd chpasswd useradd userdel usermod visudo chsh dscl killall5', when('system')),
  ...named(
    'systemctl service launchctl',
    when(
      'system',
      /\b(?:start|stop|restart|enable|disable|mask|kill|isolate|reboot|poweroff|halt|suspend|load|unload|bootout|bootstrap)\b/,
    ),
  ),
  crontab: when('system', /^(?!-l$)/),
  sysctl: when('system', /=/),
  kill: when('system', /\S -1$/),
  ...named(
    'pkill killall',
    when('system', /skerry|keeper|daemon\.cjs|(?:^| )-[uU] |(?:^| )(?:node|systemd|sshd|Xorg|\.\*?)$/i),
  ),
  ...named('docker podman', ({ name, args, find, touch }) => {
    const mounts = readOptions(args, '-v --volume')
      .values('-v --volume')
      .filter((mount) => /^[/.]/.test(mount));
    touch(
      'scan',
      mounts.map((mount) => mount.split(':')[0]),
    );
    if (args.includes('--privileged')) find('elevation', `${name} --privileged`);
  }),

  security: when('credentials', /^(?:find-(?:generic|internet)-password|dump-keychain|export)/),
  'secret-tool': when('credentials', /^(?:lookup|search)/),
  ...named('gh glab', when('credentials', /^auth (?:token|status.*(?:-t|--show-token))/)),
  aws: when('credentials', /\bconfigure (?:export-credentials|get \S*(?:secret|token))/),
  gcloud: when('credentials', /\bauth .*print-(?:access|refresh)-token/),
  az: when('credentials', /\baccount get-access-token/),
  kubectl: when('credentials', /\bconfig view.*--raw/),
  gpg: when('credentials', /--export-secret/),
  ...named('pass gopass', when('credentials', /^(?!$|ls\b|list\b|find\b)/)),
  op: when('credentials', /^(?:read|item get)/),
};
