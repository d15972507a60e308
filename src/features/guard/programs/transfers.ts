/** Programs that fetch or send files. What they fetch is marked, so that running it is noticed. */
import { basename } from 'node:path';
import { DOWNLOADED, EVERY, SOME } from '../text.ts';
import { named, readOptions, type Invocation, type Program } from './invocation.ts';

const urlsIn = (args: string[]) => args.filter((arg) => /^(?:\w+:\/\/|[\w-]+(?:\.[\w-]+)+\/)/.test(arg));

function save({ touch, create }: Invocation, files: string[]) {
  const real = files.filter((file) => file !== '-');
  touch('write', real);
  for (const file of real) create(file, DOWNLOADED);
  return DOWNLOADED;
}

const nameOf = (url: string) => basename(url.replace(/[?#].*/, ''));
const isLocal = (path: string) => !/^[^/]*:/.test(path);

export const TRANSFERS: Record<string, Program> = {
  curl(invocation) {
    const { values, has } = readOptions(
      invocation.args,
      '-o -H -d -X -u -A -F -T -w -m -b -c -D --output --output-dir --header --data',
    );
    const folder = values('--output-dir')[0] ?? '.';
    invocation.touch(
      'write',
      values('-c -D').filter((file) => file !== '-'),
    );
    return save(invocation, [
      ...values('-o --output'),
      ...(has('-O --remote-name') ? urlsIn(invocation.args).map((url) => `${folder}/${nameOf(url)}`) : []),
    ]);
  },
  wget(invocation) {
    const { values, has } = readOptions(invocation.args, '-O -P -o --output-document --directory-prefix');
    const folder = values('-P --directory-prefix')[0] ?? '.';
    const given = values('-O --output-document');
    return save(
      invocation,
      given.length > 0 || has('--spider') ? given : urlsIn(invocation.args).map((url) => `${folder}/${nameOf(url)}`),
    );
  },
  ...named('http https xh fetch aria2c lynx', () => DOWNLOADED),
  ...named('nc ncat netcat socat telnet', ({ name, args, find }) => {
    if (args.some((arg) => /^(?:-[ec]$|--(?:sh-)?exec|exec:|system:)/i.test(arg))) find('download-run', name);
    return DOWNLOADED;
  }),
  ...named('scp rsync', ({ args, touch }) => {
    const { operands, has } = readOptions(args, '-i -P -o -F -J -e --exclude --include --filter');
    const [sources, target = ''] = [operands.slice(0, -1).filter(isLocal), operands.at(-1)];
    touch('scan', sources);
    if (has('-n --dry-run')) return;
    if (has('--remove-source-files')) touch('move', sources, true);
    if (!isLocal(target)) return;
    touch('write', [`${target}/${SOME}`]);
    if (args.some((arg) => arg.startsWith('--del'))) touch('delete', [`${target}/${EVERY}`], true);
  }),
};
