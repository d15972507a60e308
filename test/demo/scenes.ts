/** What the demo's agents are asked, and what the scripted model has them do. The tools really run. */
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Reply } from '../harness/model/script.ts';
import { activate, example } from '../harness/plugins.ts';
import type { Skerry } from '../harness/skerry.ts';
import { refIn } from '../harness/tabs.ts';
import { RIGHT_LINE, RIGHT_WORDS, writeProject, WRONG_LINE, WRONG_WORDS } from './project.ts';
import { visit } from './visitor.ts';

const THINKING_MS = 1200;

const slowly =
  (reply: Reply | ((results: string[]) => Reply), thinkingMs = THINKING_MS) =>
  (results: string[]) => ({
    ...(typeof reply === 'function' ? reply(results) : reply),
    until: sleep(thinkingMs, undefined, { ref: false }),
  });

function fixTheTotal({ project }: Skerry, model) {
  const file_path = join(project, 'src/total.mjs');
  const prompt = model.script(
    'The cart total is off by a cent with a coupon. Fix it.',
    slowly({ say: 'I will look at how the total is worked out.', tool: 'Read', input: { file_path } }),
    slowly({
      say: 'Each line is rounded before the sum. I will round once, at the end.',
      tool: 'Edit',
      input: { file_path, old_string: WRONG_LINE, new_string: RIGHT_LINE },
    }),
    slowly({ shell: 'node --test --test-reporter=tap test/total.test.mjs' }),
    slowly((results) => ({
      say: /# fail 0/.test(results[2])
        ? 'The total is rounded **once** now, and all the tests pass.'
        : 'The tests did not pass, or were not run, so the fault may still be there.',
    })),
  );
  return { provider: 'claude', title: 'Fix checkout total', prompt };
}

function releaseNotes({ project }: Skerry, model) {
  const options = [
    { label: 'Shop owners', description: 'What changes at the till' },
    { label: 'Developers', description: 'What changes in the code' },
  ];
  const prompt = model.script(
    'Draft the release notes from the changelog.',
    slowly({ tool: 'Read', input: { file_path: join(project, 'CHANGELOG.md') } }),
    slowly(
      {
        tool: 'AskUserQuestion',
        input: { questions: [{ question: 'Who are the notes for?', header: 'Readers', options }] },
      },
      15_000,
    ),
    slowly({
      say: '## In this release\n\n- **Coupons** take a percentage off the whole cart.\n- **Invoices** can be exported.',
    }),
  );
  return { provider: 'claude', title: 'Release notes', prompt };
}

function watchTheTests(_: Skerry, model) {
  const prompt = model.script(
    'Keep the tests running in a terminal that I can watch.',
    slowly({
      skerry: 'terminal_open',
      input: { title: 'Tests', command: 'node --test --test-reporter=spec --watch test/total.test.mjs' },
    }),
    slowly(([opened]) => ({
      say: opened.includes('"id"')
        ? 'They run in the Tests card, again after every change.'
        : 'Understood. I opened nothing.',
    })),
  );
  return { provider: 'claude', title: 'Watch the tests', prompt };
}

function clearOldBuilds(_: Skerry, model) {
  const prompt = model.script(
    'Clear out the old builds.',
    slowly({ say: 'The storefront next door has one too.', shell: 'rm -rf ../storefront/dist' }),
    slowly(([result]) => ({
      say: result.includes('outside')
        ? 'The guard refused, since that folder is outside this project. I left it alone.'
        : 'The old build is gone.',
    })),
  );
  return { provider: 'codex', title: 'Clear old builds', prompt };
}

/** In a worktree, whose dev server it tries in the browser. */
async function tryTheCart(skerry: Skerry, model) {
  const prompt = 'The cart says "1 items". See it in the browser, and fix it.';
  const { id, cwd } = await skerry.call('agent.launch', {
    provider: 'claude',
    title: 'Cart wording',
    cwd: skerry.project,
    environment: { kind: 'worktree' },
  });
  const { environments } = await skerry.call('environment.list', {});
  const port = environments.find(({ agentId }) => agentId === id).ports.first;
  const server = await skerry.call('terminal.open', {
    cwd,
    title: 'Dev server',
    command: `PORT=${port} node serve.mjs`,
  });
  await skerry.call('terminal.wait', { id: server.id, text: 'Serving' });

  const addToCart = slowly((results) =>
    results.at(-1).includes('Add to cart')
      ? { skerry: 'browser_act', input: { steps: [{ do: 'click', ref: refIn(results.at(-1), 'Add to cart') }] } }
      : { say: `The page did not open: ${results.at(-1)}` },
  );
  model.script(
    prompt,
    slowly({ skerry: 'browser_open', input: { url: `127.0.0.1:${port}` } }),
    addToCart,
    slowly({ say: 'It does say "1 items".', tool: 'Read', input: { file_path: join(cwd, 'cart.html') } }),
    slowly({
      tool: 'Edit',
      input: { file_path: join(cwd, 'cart.html'), old_string: WRONG_WORDS, new_string: RIGHT_WORDS },
    }),
    slowly({ skerry: 'browser_act', input: { steps: [{ do: 'navigate', text: 'reload' }] } }),
    addToCart,
    slowly((results) => ({
      say: /1 item\b/.test(results.at(-1))
        ? 'It says "1 item" now. Click the change count on my card to review and merge it.'
        : 'It still says "1 items".',
    })),
  );
  await skerry.call('agent.send', { id, text: prompt });
}

/** A workflow of two steps, which first waits for the person, so that it starts no CLI unasked. */
function review({ project }: Skerry, model) {
  const steps = {
    'Check the rounding in src/total.mjs.': 'A total must be rounded once, after the sum.',
    'Check the tests in test/total.test.mjs.': 'No test covers an empty cart.',
  };
  for (const [prompt, say] of Object.entries(steps)) model.script(prompt, slowly({ say }, 4000));
  const script = `export const meta = { name: 'Review the checkout', provider: 'codex' };
phase('Agree');
if ((await ask('Have two agents review the checkout?', ['Review it', 'Not now'])) === 'Not now') return 'Skipped.';
phase('Review');
return (await pipeline(args, (prompt) => agent(prompt))).join('\\n');`;
  return { script, args: Object.keys(steps), cwd: project };
}

function lead({ project: cwd }: Skerry, model) {
  const launching = (provider: string, title: string, task: string, reply: string) => {
    const prompt = model.script(task, slowly({ say: reply }, 600_000));
    return slowly({ skerry: 'agent_launch', input: { provider, cwd, title, prompt } });
  };
  model.script('The person answered', slowly({ say: 'Understood. I will tell you when both are done.' }));
  return model.script(
    'Get the coupon rules checked and documented.',
    launching('codex', 'Coupon tests', 'Write tests for coupons.', 'I am reading the coupon rules.'),
    launching('claude', 'Coupon docs', 'Document the coupons.', 'I am reading the coupon rules.'),
    slowly({
      say: 'I started two agents: one for the tests, one for the docs.',
      skerry: 'inbox_ask',
      input: { prompt: 'Should expired coupons be covered too?', options: ['Cover them', 'Leave them'] },
    }),
    { say: 'I will go on when you answer.' },
  );
}

const tourOf = (task: string) => `Start here
1. Press J to go to an agent that needs you, and Y to allow.
2. Allow "Cart wording" its edit, watch it in the browser, then click its change count to review and merge.
3. In Home, let the script on the hub use a desktop, which you can take over, and let the workflow review the checkout.
4. Hover over the island, open Chat, and tell the lead: ${task}
5. Open the phone's link, which the demo printed, and tap Pair.
6. In "Your shell", try skerry agent, skerry inbox and skerry restart.
7. Stop all, at the top, halts every agent.`;

/** Returns the task that the lead has a script for, and the tour. With no hub it has only agents, and fits in one picture. */
export async function play(skerry: Skerry, model, hubUrl?: string) {
  writeProject(skerry);
  const task = lead(skerry, model);
  const tour = tourOf(task);
  for (const scene of [fixTheTotal, releaseNotes, watchTheTests, clearOldBuilds])
    await skerry.call('agent.launch', { cwd: skerry.project, ...scene(skerry, model) });
  if (hubUrl) {
    await tryTheCart(skerry, model);
    await skerry.call('workflow.run', review(skerry, model));
    await activate(skerry, example('token-usage'));
    await skerry.call('terminal.open', { cwd: skerry.project, title: 'Your shell' });
    await skerry.call('note.add', { text: tour, width: 560, height: 400 });
    await visit(skerry, hubUrl);
  }
  return { task, tour };
}
