import type { Judgement } from '../../contract/guard.ts';

const deny = (reason: (about: string) => string) => ({ verdict: 'deny', reason }) as const;
const ask = (reason: (about: string) => string) => ({ verdict: 'ask', reason }) as const;

/** The guard's own rules, the gravest first. Each reason says what to do instead. */
export const RULES = {
  'skerry-private': deny((path) => `${path} is Skerry's own. Use Skerry's tools for what you need from it.`),
  'person-only': deny((command) => `\`${command}\` is for the person alone. Ask them to do it.`),
  credentials: deny(
    (what) =>
      `${what} gives away the person's credentials. Let the tool that needs them read them itself, or ask the person.`,
  ),
  disk: deny((what) => `${what} can destroy a disk or a file system. Ask the person to do it themselves.`),
  'fork-bomb': deny((what) => `${what} starts processes without end. Give it a bound.`),
  'delete-project': deny(
    (path) => `Removing ${path} would destroy the project or its history. Delete the files that you mean, by name.`,
  ),
  'delete-outside': deny(
    (path) =>
      `${path} is outside the project. Delete only in the project or a temporary folder of your own, or ask the person to.`,
  ),
  elevation: ask(
    (program) =>
      `${program} runs with more than the person's own rights. Prefer a way that needs none, such as a local install.`,
  ),
  'download-run': ask(
    (program) =>
      `${program} would run code straight from the network. Prefer a package manager, or save it and read it first.`,
  ),
  'git-history': ask(
    (command) =>
      `\`${command}\` rewrites or deletes history that others may have. Prefer a new commit or a new branch.`,
  ),
  'git-discard': ask((command) => `\`${command}\` throws work away for good. Commit or stash it first.`),
  system: ask(
    (command) => `\`${command}\` affects the whole machine, or processes that are not yours. Act on your own, by id.`,
  ),
  'write-outside': ask((path) => `${path} is outside the project. Write in the project or a temporary folder.`),
  'runs-later': ask(
    (path) => `${path} decides what runs later, where nobody is asked. Tell the person what to change in it.`,
  ),
  'read-all': ask((path) => `${path} holds the person's credentials among much else. Name the folders that you need.`),
  unresolved: ask((what) => `The guard cannot tell ${what}. Write the name out.`),
  unparsed: ask((why) => `The guard cannot read this command: ${why}. Split it into simpler ones, in Bash's syntax.`),
};

export type RuleName = keyof typeof RULES;

const MAX_ABOUT_CHARS = 200;

export function judgementOf(rule: RuleName, about: string): Judgement {
  const { verdict, reason } = RULES[rule];
  return { verdict, rule, reason: reason(about.slice(0, MAX_ABOUT_CHARS)) };
}
