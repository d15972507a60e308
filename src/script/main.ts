/** The thread that runs one workflow's script, in QuickJS. It ends with its run, so it frees only what would pile up. */
import { parentPort } from 'node:worker_threads';
import type { Schema } from '@cfworker/json-schema';
import variant from '@jitl/quickjs-singlefile-cjs-release-sync';
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSHandle } from 'quickjs-emscripten-core';
import { messageOf } from '../contract/errors.ts';
import { MAX_FAN_OUT, MAX_RUN_STEPS, MAX_SCRIPT_MEMORY_MB, MAX_SCRIPT_SLICE_MS } from '../contract/limits.ts';
import type { Answer, ScriptRequests, Source, Turn } from '../contract/script-frames.ts';
import { prelude, type Message } from './prelude.ts';
import { checkReply, sampleOf } from './replies.ts';
import { functionOf, syntaxError } from './source.ts';

const PAGES_A_MB = 16;
const STACK_BYTES = 256 * 1024;
const KEPT_LOG_LINES = 100;

const OUT_OF_MEMORY = `The script ran out of its ${MAX_SCRIPT_MEMORY_MB} MB of memory.`;
const ENDLESS = `The script computed for ${MAX_SCRIPT_SLICE_MS / 1000} s without waiting for a step, which looks like an endless loop.`;

const SWOLLEN_MB = 32;

/** Node's types leave WebAssembly out. */
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer } };

type Thrown = { message?: string; stack?: string; lineNumber?: number } | null;

/** The script's own innermost line. */
const siteOf = (stack = '') =>
  /[( ]((?!prelude:)[^\n()]+?:\d+)(?::\d+)?\)?$/m.exec(stack.replaceAll(/^ *at (.*\()?/gm, ' '))?.[1];

async function serve(port: NonNullable<typeof parentPort>) {
  // QuickJS's own limit does not count every allocation, so the memory itself has a maximum.
  const wasmMemory = new WebAssembly.Memory({ initial: 16 * PAGES_A_MB, maximum: MAX_SCRIPT_MEMORY_MB * PAGES_A_MB });
  const vm = (
    await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory: wasmMemory as never }))
  ).newContext();
  const dryValues = new Map<number, () => unknown>();
  let turn: Turn = { calls: [], log: [] };
  let deadline = Infinity;
  let script: QuickJSHandle = vm.undefined;
  let inside = vm.undefined;

  function causeOf(text: string) {
    if (/^null$|out of memory/.test(text)) return OUT_OF_MEMORY;
    if (Date.now() <= deadline) return text.replace(/^Error: /, '');
    const megabytes = Math.round(wasmMemory.buffer.byteLength / 2 ** 20);
    return megabytes > SWOLLEN_MB ? `${ENDLESS} Its memory had grown to ${megabytes} MB.` : ENDLESS;
  }

  function end(text: string, stack?: string) {
    turn.end ??= { error: [siteOf(stack), causeOf(text)].filter(Boolean).join(': ') };
  }

  function hear(message: Message) {
    if (message.type === 'error') end(message.text, message.stack);
    else if (message.type === 'result') turn.end ??= { result: message.json };
    else if (message.type === 'name') turn.name = message.text;
    else if (message.type !== 'call') turn.log = [...turn.log.slice(1 - KEPT_LOG_LINES), message.text];
    else if (message.id > MAX_RUN_STEPS)
      end(`A run may have ${MAX_RUN_STEPS} steps, and this one has more.`, message.stack);
    else {
      const { id, input, sample, stack } = message;
      turn.calls.push({ id, input, site: siteOf(stack) ?? '' });
      const { schema } = JSON.parse(input) as { schema?: Schema };
      dryValues.set(id, () => {
        if (!sample) return schema ? sampleOf(schema) : 'A sample reply';
        const misfit = schema && checkReply(schema, sample).error;
        if (misfit) end(`The sample does not fit the schema: ${misfit}`, stack);
        return JSON.parse(sample) as unknown;
      });
    }
  }

  function compile(source: Source): { handle: QuickJSHandle } | { error: string } {
    try {
      const evaluated = vm.evalCode(functionOf(source), source.file);
      if (!evaluated.error) return { handle: evaluated.value };
      const thrown = vm.dump(evaluated.error) as Thrown;
      return { error: syntaxError(source, thrown?.lineNumber ?? 1, thrown?.message ?? '') };
    } catch (error) {
      const { loc } = error as { loc?: { line: number } };
      return { error: syntaxError(source, loc?.line ?? 1, messageOf(error).replace(/ \(\d+:\d+\)$/, '')) };
    }
  }

  /** Calls into the prelude, and runs the script until it has to wait. */
  function enter(method: string, ...given: (string | QuickJSHandle)[]) {
    const handles = given.map((each) => (typeof each === 'string' ? vm.newString(each) : each));
    const called = vm.callMethod(inside, method, handles);
    const error = called.error ?? vm.runtime.executePendingJobs().error;
    if (error) {
      const thrown = vm.dump(error) as Thrown;
      end(thrown?.message ?? 'null', thrown?.stack);
    } else if (Date.now() > deadline) end(ENDLESS);
    for (const handle of handles) handle.dispose();
  }

  function slice(work: () => void) {
    turn = { calls: [], log: [] };
    deadline = Date.now() + MAX_SCRIPT_SLICE_MS;
    work();
    return turn;
  }

  function settle({ source, dry, ...answer }: Answer) {
    const nested = source && compile(source);
    if (nested && 'error' in nested) turn.end ??= nested;
    const value = dry ? dryValues.get(answer.id)?.() : answer.value;
    dryValues.delete(answer.id);
    if (!turn.end)
      enter('settle', JSON.stringify({ ...answer, value }), ...(nested && 'handle' in nested ? [nested.handle] : []));
  }

  const requests: ScriptRequests = {
    compile(source) {
      const compiled = compile(source);
      if ('error' in compiled) return compiled;
      script = compiled.handle;
      return {};
    },
    start: ({ args, budget = Infinity }) =>
      slice(() => {
        const send = vm.newFunction('send', (json) => hear(JSON.parse(vm.getString(json)) as Message));
        const setUp = vm.unwrapResult(vm.evalCode(`(${prelude.toString()})`, 'prelude'));
        inside = vm.unwrapResult(
          vm.callFunction(setUp, vm.undefined, send, vm.newNumber(MAX_FAN_OUT), vm.newNumber(budget)),
        );
        enter('start', script, JSON.stringify(args));
      }),
    answer: ({ answers }) => slice(() => answers.forEach(settle)),
    check: ({ schema, text }) => checkReply(schema, text),
  };

  vm.runtime.setMaxStackSize(STACK_BYTES);
  vm.runtime.setInterruptHandler(() => turn.end !== undefined || Date.now() > deadline);
  port.on('message', ({ name, input }: { name: keyof ScriptRequests; input: never }) =>
    port.postMessage(requests[name](input)),
  );
}

if (parentPort) void serve(parentPort);
