/** Each tool as a model would use it. `said` gets every request and reply, as the text that the model pays for. */
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { findChromium } from '../../test/harness/browser.ts';
import { connectMcp } from '../../test/harness/mcp.ts';
import { offline } from '../../test/harness/offline.ts';
import { run, type Skerry } from '../../test/harness/skerry.ts';
import { answering } from '../../test/harness/tabs.ts';

export type Step = { do: 'click' | 'type' | 'select' | 'press'; ref?: string; text?: string };

export type Contender = {
  name: string;
  said: string[];
  /** Loads a page without reading it, and without being charged. */
  load(url: string): Promise<unknown>;
  look(): Promise<string>;
  /** One step, and what the tool shows of its effect. */
  act(step: Step): Promise<{ text: string; failed: boolean }>;
  /** Not charged either. */
  evaluate(expression: string): Promise<string>;
  close(): Promise<unknown>;
};

const PEERS = join(import.meta.dirname, '../node_modules');

/** As Skerry's own card has it. */
const VIEWPORT = [1100, 680];

const envOf = (skerry: Skerry) => offline(skerry, { NO_PROXY: '127.0.0.1,localhost' });

async function mcp(transport, said: string[]) {
  const client = await connectMcp(transport);
  async function use(name: string, input: object, heard = said) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const text = content.map((part) => part.text).join('\n');
    heard.push(`${name} ${JSON.stringify(input)}`, text);
    return { text, failed: Boolean(isError) };
  }
  return { client, use };
}

export async function ours(skerry: Skerry, site: string) {
  const { url, token } = await skerry.call('link.create', { name: 'Bench', cwd: skerry.project });
  const { id } = await answering(skerry, skerry.as(token)('browser.open', { url: `${site}/payment` }));
  const said: string[] = [];
  const headers = { authorization: `Bearer ${token}` };
  const { client, use } = await mcp(
    new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit: { headers } }),
    said,
  );
  return {
    name: 'Skerry',
    id,
    said,
    tools: (await client.listTools()).tools.filter(({ name }) => name.startsWith('browser_')),
    // A navigate step would read the page too, and so warm the first view.
    async load(address: string) {
      await skerry.call('browser.script', {
        id,
        code: `window.old = true, location.href = ${JSON.stringify(address)}`,
      });
      const isLoaded = () =>
        skerry.call('browser.script', { id, code: '!window.old && document.readyState' }).catch(() => undefined);
      while ((await isLoaded())?.view !== '"complete"');
    },
    look: async () => (await use('browser_look', {})).text,
    act: (step: Step) => use('browser_act', { steps: [step] }),
    evaluate: async (code: string) => (await skerry.call('browser.script', { id, code })).view,
    close: () => client.close(),
  };
}

export async function playwrightMcp(skerry: Skerry): Promise<Contender> {
  const said: string[] = [];
  const flags = `--headless --isolated --no-sandbox --timeout-settle 0 --timeout-action 1000 --codegen none --viewport-size ${VIEWPORT.join('x')}`;
  const args = [join(PEERS, '@playwright/mcp/cli.js'), ...flags.split(' '), '--executable-path', findChromium()];
  const { client, use } = await mcp(
    new StdioClientTransport({ command: process.execPath, args, env: envOf(skerry), cwd: skerry.tmp }),
    said,
  );
  const look = async () => (await use('browser_snapshot', {})).text;
  return {
    name: 'Playwright MCP',
    said,
    look,
    load: (url) =>
      use('browser_run_code_unsafe', { code: `(page) => page.goto(${JSON.stringify(url)}).then(() => 0)` }, []),
    async act({ do: verb, ref: target, text }) {
      const [name, input] = {
        click: ['browser_click', { target }],
        type: ['browser_type', { target, text }],
        select: ['browser_select_option', { target, values: [text] }],
        press: ['browser_press_key', { key: text }],
      }[verb];
      const reply = await use(name, input);
      return reply.failed || /^### (?:Snapshot|Modal)/m.test(reply.text)
        ? reply
        : { ...reply, text: `${reply.text}\n${await look()}` };
    },
    evaluate: async (code) => (await use('browser_evaluate', { function: `() => ${code}` }, [])).text.split('\n')[1],
    close: () => client.close(),
  };
}

/** With `-i` it leaves out all text but that of controls, which is its cheapest view. */
export async function agentBrowser(skerry: Skerry): Promise<Contender> {
  const program = join(PEERS, `agent-browser/bin/agent-browser-linux-${process.arch}`);
  chmodSync(program, 0o755);
  const env = { ...envOf(skerry), AGENT_BROWSER_EXECUTABLE_PATH: findChromium(), AGENT_BROWSER_ARGS: '--no-sandbox' };
  const said: string[] = [];
  async function use(args: string[], heard = said) {
    const { code, stdout, stderr } = await run([program, ...args], { env, cwd: skerry.tmp });
    heard.push(
      `agent-browser ${args.map((word) => (word.includes(' ') ? JSON.stringify(word) : word)).join(' ')}`,
      stdout + stderr,
    );
    return { text: stdout + stderr, failed: code !== 0 };
  }
  await use(['set', 'viewport', ...VIEWPORT.map(String)], []);
  return {
    name: 'agent-browser',
    said,
    load: (url) => use(['open', url], []),
    look: async () => (await use(['snapshot', '-i', '--delta', '--full'])).text,
    act: ({ do: verb, ref, text }) =>
      use([
        'batch',
        '--bail',
        [verb === 'type' ? 'fill' : verb, ref && `@${ref}`, text && `'${text}'`].filter(Boolean).join(' '),
        'snapshot -i --delta',
      ]),
    evaluate: async (code) => (await use(['eval', code], [])).text.trim(),
    close: () => use(['close'], []),
  };
}
