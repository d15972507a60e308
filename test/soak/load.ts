/** The work of the soak. Each job does one numbered thing, and notes what Skerry acknowledged. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { refIn } from '../harness/desktops.ts';
import { writeFiles } from '../harness/repository.ts';

const AGENTS = 50;
const TABS = 3;
const KEPT_NOTES = 20;

const FLOW = "return parallel([0, 1].map((index) => () => agent('step-' + (args * 2 + index))));";

export async function prepareLoad(skerry, call, site, pick) {
  const { project: cwd } = skerry;
  const acknowledged = { messages: [], answers: new Map(), notes: new Map(), clicks: [], commands: [], runs: [] };
  const ledger = () => readFileSync(join(cwd, 'ledger'), 'utf8').split('\n');
  writeFiles(cwd, { ledger: '', 'flow.js': FLOW });

  const agents = [];
  while (agents.length < AGENTS) agents.push((await call('agent.launch', { provider: 'claude', cwd })).id);
  // The random part tells a second click from a request that Chromium sends again.
  const page = site.page(
    `<input aria-label=Word><button onclick="fetch('/clicked/' + document.querySelector('input').value + '?' + Math.random())">Send</button>`,
  );
  const tabs = [];
  while (tabs.length < TABS) tabs.push((await call('browser.open', { url: page })).id);
  const { id: desktop } = await call('desktop.start', {});

  /** As a person would: allow, repeat a message only if it did not arrive, and never repeat what may have run. */
  async function answer({ id, kind, from, subject }) {
    const text = JSON.stringify(subject);
    const [word] = /(m|ask)-\d+/.exec(text) ?? [];
    if (kind === 'approval') {
      await call('inbox.answer', { id, answer: 'allow' });
      return void acknowledged.answers.set(word, Date.now());
    }
    if (/^[bd]_/.test(from?.id)) return call('control.recover', { resource: from.id });
    // A dialog can be answered only in its terminal. If it stays, it is reported as stuck.
    if (!subject.questions) return undefined;
    const labels = subject.questions[0].options.map(({ label }) => label);
    const repeats = word && !ledger().includes(`got ${word}`);
    return call('inbox.answer', { id, answer: repeats ? labels[0] : labels.at(-1) });
  }

  /** Each with its pause, in milliseconds. */
  const jobs = {
    message: [
      250,
      async (number) => {
        const text = `${number % 4 ? 'm' : 'ask'}-${number}`;
        await call('agent.send', { id: pick(agents), text });
        acknowledged.messages.push(text);
      },
    ],
    note: [
      1000,
      async (number) => {
        const { id } = await call('note.add', { text: `note-${number}` });
        acknowledged.notes.set(id, `note-${number}`);
        if (acknowledged.notes.size <= KEPT_NOTES) return;
        const [oldest] = acknowledged.notes.keys();
        acknowledged.notes.delete(oldest);
        await call('note.remove', { id: oldest });
      },
    ],
    click: [
      2000,
      async (number) => {
        const id = pick(tabs);
        const { view } = await call('browser.look', { id });
        const steps = [
          { do: 'type', ref: refIn(view, 'textbox'), text: String(number) },
          { do: 'click', ref: refIn(view, 'button') },
        ];
        await call('browser.act', { id, steps });
        acknowledged.clicks.push(`/clicked/${number}`);
      },
    ],
    desktop: [
      3000,
      async (number) => {
        const { desktops } = await call('desktop.list', {});
        if (!['running', 'starting'].includes(desktops[0].status)) await call('desktop.start', { id: desktop });
        await call('desktop.screenshot', { id: desktop });
        await call('desktop.act', { id: desktop, steps: [{ do: 'click', x: 10, y: 10 }] });
        await call('desktop.run', { id: desktop, command: `echo ran job-${number} >> ${join(cwd, 'ledger')}` });
        acknowledged.commands.push(`job-${number}`);
      },
    ],
    workflow: [
      5000,
      async (number) => {
        const { runs } = await call('workflow.list', {});
        if (runs.some(({ status }) => status === 'running')) return;
        acknowledged.runs.push((await call('workflow.run', { file: join(cwd, 'flow.js'), cwd, args: number })).id);
      },
    ],
  };
  const answerAll = async () => Promise.all((await call('inbox.list', {})).items.map(answer));
  return { agents, jobs, answerAll, acknowledged, ledger };
}
