/**
 * Skerry's client for the Agent Client Protocol. It runs in the agent's terminal, with the agent named by its
 * arguments on pipes, so the session outlives any daemon.
 */
import { spawn } from 'node:child_process';
import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  client,
  ndJsonStream,
  RequestError,
  type PromptResponse,
  type RequestPermissionResponse,
} from '@agentclientprotocol/sdk';
import pLimit from 'p-limit';
import type { Report } from '../../contract/bridge.ts';
import { messageOf } from '../../contract/errors.ts';
import { openLink, type Link } from '../link.ts';
import { createConsole } from './console.ts';
import { answerPermission } from './permission.ts';
import { openSession } from './session.ts';
import { createUpdates } from './updates.ts';

/** Agents log freely there, so it is shown only when one fails. */
const KEPT_STDERR_CHARS = 4000;

/** Time for an ending agent's words to reach us, as its broken pipe is noticed first, and for ours to reach Skerry. */
const LAST_WORDS_MS = 500;

const AUTH_REQUIRED = -32_000;

/** Gemini CLI passes the model's HTTP status on as the code. */
const RATE_LIMITED = 429;

function causeOf(error: unknown) {
  if (!(error instanceof RequestError)) return messageOf(error);
  if (error.code === AUTH_REQUIRED) return `${error.message} Sign in with the CLI itself, then restart this agent.`;
  return error.data ? `${error.message} ${JSON.stringify(error.data)}` : error.message;
}

async function run(link: Link, [file = '', ...args]: string[]) {
  const child = spawn(file, args);
  const inOrder = pLimit(1);
  let stderr = '';
  let turn = new AbortController();
  let tokens = 0;
  let leaving: Promise<never> | undefined;

  /** The reason also goes into the transcript, since the chat is all that the person may be looking at. */
  async function leave(code: number, reason?: string): Promise<never> {
    if (reason) notice(reason, true);
    child.kill();
    await Promise.race([link.flush(), sleep(LAST_WORDS_MS)]);
    process.exit(code);
  }
  const exit = (code: number, reason?: string) => (leaving ??= leave(code, reason));

  const terminal = createConsole({
    onLine: (text) => void prompt(text),
    onInterrupt: () => void interrupt(),
    onEnd: () => void exit(0),
  });
  const updates = createUpdates(link, terminal.print);

  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-KEPT_STDERR_CHARS)));
  child.on('error', (error) => void exit(1, error.message));
  child.on('close', (code) => void exit(code ?? 1, code === 0 ? undefined : stderr));

  const { agent } = client({ name: 'skerry' })
    .onNotification('session/update', ({ params }) => updates.onUpdate(params.update))
    .onRequest('session/request_permission', async ({ params }): Promise<RequestPermissionResponse> => {
      const request = { ...params, toolCall: updates.onCall(params.toolCall, true) };
      return answerPermission(request, { link, terminal, turn: turn.signal, agentName: (await session).agentName });
    })
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>));
  const session = openSession(agent, link).catch(async (error: unknown) => {
    await sleep(LAST_WORDS_MS);
    return exit(1, `${stderr}\n${causeOf(error)}`.trim());
  });

  function notice(text: string, failed: boolean) {
    updates.flush();
    terminal.print(text);
    link.transcribe({ type: 'notice', text, failed });
  }

  function endOf(outcome: { response: PromptResponse } | { error: unknown }): Report {
    if (turn.signal.aborted || ('response' in outcome && outcome.response.stopReason === 'cancelled')) {
      notice('Interrupted', false);
      return { type: 'atPrompt' };
    }
    if ('response' in outcome && outcome.response.stopReason === 'end_turn')
      return { type: 'turnEnded', reply: updates.endTurn() };
    const error = 'error' in outcome ? causeOf(outcome.error) : `It stopped early: ${outcome.response.stopReason}`;
    notice(error, true);
    const isLimit = 'error' in outcome && outcome.error instanceof RequestError && outcome.error.code === RATE_LIMITED;
    return isLimit ? { type: 'limited' } : { type: 'turnFailed', error };
  }

  /** The protocol has no count of tokens, but Gemini CLI adds one for each turn. A continued conversation's total is unknown. */
  function count({ _meta: meta }: PromptResponse) {
    const used = (meta?.quota as { token_count?: Record<string, number> } | undefined)?.token_count;
    tokens += (used?.input_tokens ?? 0) + (used?.output_tokens ?? 0);
    if (tokens > 0 && link.launch.conversation === undefined) link.report({ type: 'usage', usage: { tokens } });
  }

  async function takeTurn(text: string) {
    const { sessionId } = await session;
    turn = new AbortController();
    updates.beginTurn();
    link.report({ type: 'prompted' });
    link.transcribe({ type: 'user', text });
    try {
      const response = await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
      count(response);
      link.report(endOf({ response }));
    } catch (error) {
      link.report(endOf({ error }));
    }
    turn.abort();
  }

  const prompt = (text: string) => inOrder(takeTurn, text);

  async function interrupt() {
    const { sessionId } = await session;
    await agent.notify('session/cancel', { sessionId });
    turn.abort();
  }

  link.report({ type: 'conversation', id: (await session).sessionId });
  updates.flush();
  terminal.print('Type a message and press Enter. Ctrl+C stops a turn, and Ctrl+D ends the agent.');
  link.serve({
    interrupt,
    deliver(text) {
      terminal.print(`> ${text}`);
      return prompt(text);
    },
  });
}

const link = openLink();
if (!link) throw new Error('Skerry starts this program itself. Use `skerry agent launch`.');
void run(link, process.argv.slice(2));
