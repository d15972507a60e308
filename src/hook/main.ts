/**
 * What an agent CLI runs as a command hook: hands the payload on standard input to the daemon, and prints the reply.
 * Unlike an HTTP hook it tries again when the daemon dies under it, so a turn's end or an open approval outlives a crash.
 */
import { readFileSync } from 'node:fs';
import { post } from '../client/http.ts';
import { HOOK_KEY_HEADER, routes } from '../contract/routes.ts';

const { SKERRY_URL: url = '', SKERRY_TOKEN: token } = process.env;
const payload = readFileSync(0);
const headers = { [HOOK_KEY_HEADER]: `${Date.now()}-${process.pid}` };

post({ url, token }, routes.hook, () => payload, { headers }).then(
  (reply) => process.stdout.write(JSON.stringify(reply)),
  // With no answer the CLI goes on as if there were no hook, and asks in its own terminal.
  () => undefined,
);
