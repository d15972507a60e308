/** Tool calls in a few plain words, by rule. It knows kinds of tools, and nothing of any task. */

/** Begins a message by which Skerry wakes an agent. */
export const FROM_SKERRY = '[Skerry]';

const MAX_OBJECT_CHARS = 48;

/** `many` words a run of such calls, with # for their number. A kind without `object` ignores what a call acts on. */
type Kind = { tools: RegExp; doing: string; done: string; many?: string; object?: false };

const KINDS: Kind[] = [
  {
    tools: /^(bash|shell|exec(ute|_command)?|run_shell_command|terminal_open)$/,
    doing: 'Running',
    done: 'Ran',
    many: 'Ran # commands',
  },
  { tools: /^(read|read_(many_)?files?|view_image)$/, doing: 'Reading', done: 'Read', many: 'Read # files' },
  {
    tools: /^((multi|notebook)?edit|write(_file)?|replace|apply_patch)$/,
    doing: 'Editing',
    done: 'Edited',
    many: 'Edited # files',
  },
  {
    tools: /^(grep|glob|find|ls|list(_directory)?|search|grep_search)$/,
    doing: 'Searching for',
    done: 'Searched for',
    many: 'Searched # times',
  },
  { tools: /^browser_open$/, doing: 'Opening', done: 'Opened', many: 'Opened # pages' },
  {
    tools: /^(web_?(fetch|search)|fetch)$/,
    doing: 'Looking up',
    done: 'Looked up',
    many: 'Looked up # pages',
  },
  {
    tools: /^(agent_launch|task|agent)$/,
    doing: 'Starting an agent',
    done: 'Started an agent',
    many: 'Started # agents',
    object: false,
  },
  { tools: /^agent_(send|broadcast)$/, doing: 'Steering an agent', done: 'Steered an agent', object: false },
  {
    tools: /^(agent_\w+|workspace_state)$/,
    doing: 'Checking on the agents',
    done: 'Checked on the agents',
    object: false,
  },
  { tools: /^workflow_\w+$/, doing: 'Running a workflow', done: 'Worked on a workflow', object: false },
  { tools: /^app_(create|start)$/, doing: 'Starting an app', done: 'Started an app', object: false },
  { tools: /^terminal_\w+$/, doing: 'Using a terminal', done: 'Used a terminal', object: false },
  { tools: /^browser_\w+$/, doing: 'Using the browser', done: 'Used the browser', object: false },
  { tools: /^(desktop|window)_\w+$/, doing: 'Using an app', done: 'Used an app', object: false },
  { tools: /^(inbox_(ask|request)|askuserquestion)$/, doing: 'Asking you', done: 'Asked you', object: false },
  { tools: /^(todo_?write|update_plan|write_todos)$/, doing: 'Planning', done: 'Updated its plan', object: false },
  { tools: /^action_call$/, doing: 'Using Skerry', done: 'Used Skerry', object: false },
  // These leave no step: the chat shows what they say, and waiting is no progress.
  { tools: /^event_wait$/, doing: 'Waiting', done: '', object: false },
  { tools: /^(chat_say|app_share|workspace_guide|tool_?search)$/, doing: 'Working', done: '', object: false },
];

/** Each CLI puts a prefix of its own before the name of an MCP tool. */
export const bareTool = (tool: string) => tool.replace(/^mcp__.+?__|^(mcp_)?skerry_/, '');

/** An agent's `detail`, with the paths in its own folder made short. */
export const briefDetail = ({ detail, cwd }: { detail?: string; cwd: string }) => detail?.replaceAll(`${cwd}/`, '');

function kindOf(tool: string): Kind {
  const name = bareTool(tool);
  const words = name.replaceAll('_', ' ');
  return (
    KINDS.find(({ tools }) => tools.test(name.toLowerCase())) ?? {
      tools: /^/,
      doing: `Using ${words}`,
      done: `Used ${words}`,
      object: false,
    }
  );
}

function phrase(verb: string, { object }: Kind, summary: string) {
  if (object === false) return verb;
  const short = summary.length > MAX_OBJECT_CHARS ? `${summary.slice(0, MAX_OBJECT_CHARS).toWellFormed()}…` : summary;
  return short ? `${verb} ${short}` : verb.replace(/ for$/, '');
}

/** From a working agent's `detail`, which is a tool's name and then what it acts on. */
export function currentStep(detail?: string) {
  if (!detail) return 'Thinking';
  const [tool = '', ...summary] = detail.split(' ');
  const kind = kindOf(tool);
  return phrase(kind.doing, kind, summary.join(' '));
}

/** `action_call` stands for the action that its input names. The input may have been cut short, so it is not parsed. */
const toolOf = ({ name, text = '' }: { name: string; text?: string }) =>
  (name.endsWith('action_call') && /^ {2}"name": "(\w+\.\w+)"/m.exec(text)?.[1]?.replace('.', '_')) || name;

export type Step<Call> = { text: string; calls: Call[]; failed: boolean };

/** Calls of one kind in a row make one step. One that failed stands alone. */
export function stepsOf<Call extends { name: string; summary: string; text?: string }>(
  calls: Call[],
  hasFailed: (call: Call) => boolean,
) {
  const runs: (Omit<Step<Call>, 'text'> & { kind: Kind })[] = [];
  for (const call of calls) {
    const [kind, failed, last] = [kindOf(toolOf(call)), hasFailed(call), runs.at(-1)];
    if (last?.kind.done === kind.done && !failed && !last.failed) last.calls.push(call);
    else if (kind.done) runs.push({ kind, failed, calls: [call] });
  }
  return runs.map(({ kind, ...run }): Step<Call> => {
    const objects =
      kind.object === false ? run.calls.map(() => '') : [...new Set(run.calls.map(({ summary }) => summary))];
    const many = objects.length > 1 && kind.many?.replace('#', String(objects.length));
    return Object.assign(run, { text: many || phrase(kind.done, kind, objects[0] ?? '') });
  });
}
