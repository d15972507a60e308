/** Codex runs a hook only if its hash is trusted. We ask it for the hashes of ours, and trust those alone, for one run. */
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { SkerryError } from '../../../../contract/errors.ts';
import { rowOf } from '../../jsonl.ts';
import type { Launch } from '../../provider.ts';

const PATIENCE_MS = 20_000;
const KEPT_STDERR_CHARS = 500;

const Hook = z.object({ key: z.string(), source: z.string(), currentHash: z.string() });
const Reply = z.object({
  id: z.literal(2),
  result: z.object({ data: z.array(z.object({ hooks: z.array(Hook) })) }).optional(),
});

export async function trustFor({ file, sandbox, env, ...launch }: Launch, hookFlags: string[]) {
  // This runs outside, and only at its top are a sandboxed project's settings locked.
  const cwd = sandbox ?? launch.cwd;
  const server = spawn(file, [...hookFlags, 'app-server'], { cwd, env, timeout: PATIENCE_MS });
  let complaint = '';
  server.on('error', ({ message }) => (complaint = message));
  server.stdin.on('error', () => undefined);
  server.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (complaint = (complaint + text).slice(-KEPT_STDERR_CHARS)));

  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'skerry', version: '1' } } },
    { method: 'initialized' },
    { id: 2, method: 'hooks/list', params: { cwds: [cwd] } },
  ];
  server.stdin.write(requests.map((request) => `${JSON.stringify(request)}\n`).join(''));

  let reply: z.infer<typeof Reply> | undefined;
  for await (const text of createInterface({ input: server.stdout, signal: AbortSignal.timeout(PATIENCE_MS) })) {
    reply = Reply.safeParse(rowOf({ text })).data;
    if (reply) break;
  }
  server.kill();

  const ours = reply?.result?.data.flatMap(({ hooks }) => hooks).filter(({ source }) => source === 'sessionFlags');
  if (ours?.length) return Object.fromEntries(ours.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
  throw new SkerryError(
    'UNAVAILABLE',
    `Codex did not take Skerry's hooks. Update it, and leave its hooks enabled. ${complaint}`.trim(),
  );
}
