/**
 * What an agent CLI runs as a command hook: hands the payload on standard input to the daemon, and prints the reply.
 * Unlike an HTTP hook it tries again when the daemon dies under it, so a turn's end or an open approval outlives a crash.
 */
import { readFileSync } from 'node:fs';
import { askGate } from '../client/gate.ts';
import { post } from '../client/http.ts';
import { HOOK_KEY_HEADER, routes } from '../contract/routes.ts';

const { SKERRY_URL: url = '', SKERRY_TOKEN: token } = process.env;
const payload = readFileSync(0);
const key = `${Date.now()}-${process.pid}`;
const isGate = process.argv[2] === '--gate';

const reply = isGate
  ? askGate({ url, token }, payload, key)
  : post({ url, token }, routes.hook, () => payload, { headers: { [HOOK_KEY_HEADER]: key } });

reply.then(
  (answer) => process.stdout.write(JSON.stringify(answer)),
  // With no answer a gate must fail. After any other hook the CLI goes on, and asks in its own terminal.
  () => (process.exitCode = Number(isGate)),
);
