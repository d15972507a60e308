/** What the scripted model does in one reply. */
export type Reply = {
  say?: string;
  /** A command for the CLI's own shell tool, whatever that CLI calls it. */
  shell?: string;
  /** One of Skerry's MCP tools, such as `agent_list`. */
  skerry?: string;
  tool?: string;
  input?: object;
  /** An HTTP status to fail with, in place of a reply. */
  error?: number;
  /** The body of that failure, in place of the protocol's usual one. */
  failure?: object;
  headers?: Record<string, string>;
  /** The reply's stream stays open until this settles. */
  until?: Promise<unknown>;
};

/** A step may be computed from the results of the turn's earlier tool calls. */
export type Step = Reply | ((results: string[]) => Reply | Promise<Reply>);

/** A request's history, in a form that is the same for every vendor's protocol. */
export type Entry = { role: 'user' | 'assistant' | 'tool'; text: string };

/**
 * Replies are chosen from the request's history, never from a counter,
 * because CLIs retry and make side requests.
 */
export function createScripts() {
  const scripts = new Map<string, Step[]>();
  const results = new Map<string, string[]>();

  async function replyTo(history: Entry[]): Promise<Reply> {
    // Some CLIs join a prompt to an earlier one that got no reply.
    const cueIn = ({ role, text }: Entry) =>
      [...scripts.keys()]
        .filter((cue) => role === 'user' && text.includes(cue))
        .toSorted((a, b) => text.lastIndexOf(b) - text.lastIndexOf(a))[0];
    const start = history.findLastIndex(cueIn);
    const cue = start < 0 ? undefined : cueIn(history[start]);
    if (cue === undefined) return { say: 'The scripted model has no script for this prompt.' };

    const turn = history.slice(start + 1);
    const seen = turn.filter((entry) => entry.role === 'tool').map((entry) => entry.text);
    results.set(cue, seen);
    const step = scripts.get(cue)[turn.filter((entry) => entry.role === 'assistant').length];
    if (!step) return { say: 'The scripted model has reached the end of its script.' };
    return typeof step === 'function' ? step(seen) : step;
  }

  return {
    replyTo,
    /** Plays `steps` for any prompt that contains `cue`, and returns the cue. */
    script(cue: string, ...steps: Step[]) {
      scripts.set(cue, steps);
      return cue;
    },
    /** What the tools called by a script returned to the model. */
    results: (cue: string) => results.get(cue) ?? [],
  };
}

/** A reply that the test lets go of: pass `until` to a step, and call `release` later. */
export function hold() {
  let release: () => void;
  const until = new Promise<void>((resolve) => (release = resolve));
  /** For a tool call, which a CLI may run while the reply's stream is still open. */
  const before = (reply: Reply) => () => until.then(() => reply);
  return { until, release, before };
}
