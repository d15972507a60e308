/** Shell completion. The scripts only ask `skerry __complete`, so they never go out of date. */
import type { Command } from 'commander';
import { manifest } from 'virtual:manifest';
import { call } from './daemon-address.ts';
import { flagOf } from './fields.ts';

export const SCRIPTS: Record<string, string> = {
  bash: `_skerry() { local IFS=$'\\n'; COMPREPLY=($(skerry __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}")); }
complete -o default -F _skerry skerry`,
  zsh: `_skerry() { local -a found; found=(\${(f)"$(skerry __complete -- "\${(@)words[2,CURRENT]}")"}); (( $#found )) && compadd -a found || _files; }
compdef _skerry skerry`,
  fish: `complete -c skerry -f -a '(skerry __complete -- (commandline -opc)[2..] (commandline -ct | string collect -a))'
complete -c skerry -l cwd -x -a '(__fish_complete_directories)'`,
};

async function idsFor(noun: string) {
  if (noun === 'link') return (await call('link.list', {})).links.map(({ id }) => id);
  const { agents, terminals, items, cards, tabs, desktops, runs } = await call('workspace.state', {});
  const lists: Record<string, { id: string }[]> = {
    agent: agents,
    review: agents,
    terminal: terminals,
    browser: tabs,
    desktop: desktops,
    workflow: runs,
    inbox: items,
    card: cards,
    attach: [...agents, ...terminals],
  };
  return (lists[noun] ?? []).map(({ id }) => id);
}

/** The command that the first words name, and the words after them. */
function descend(command: Command, words: string[]): [Command, string[]] {
  const next = command.commands.find((each) => each.name() === words[0]);
  return next ? descend(next, words.slice(1)) : [command, words];
}

async function candidates(program: Command, words: string[], current: string) {
  const [command, rest] = descend(program, words);
  const help = command.createHelp();
  if (current.startsWith('-')) return help.visibleOptions(command).flatMap(({ long }) => long ?? []);
  if (command.commands.length > 0)
    return rest.length > 0 ? [] : help.visibleCommands(command).map((each) => each.name());

  const isValue = (index: number) => command.options.some(({ long, required }) => required && long === rest[index - 1]);
  const argument =
    command.registeredArguments[rest.filter((word, index) => !word.startsWith('-') && !isValue(index)).length];
  const fields = manifest.actions.find(({ name }) => name === words.slice(0, 2).join('.'))?.input.properties ?? {};
  const field = isValue(rest.length)
    ? Object.keys(fields).find((name) => flagOf(name) === rest.at(-1))
    : argument?.name();

  // With no daemon there is nothing to offer, and a prompt is no place for an error.
  if (field === 'id') return idsFor(words[0] ?? '').catch(() => []);
  if (field === 'provider') return Object.keys(manifest.providers);
  if (field === 'answer') return ['allow', 'deny', 'always'];
  return (
    fields[field ?? '']?.enum?.map(String) ?? (field === argument?.name() ? argument?.argChoices : undefined) ?? []
  );
}

export async function complete(program: Command, words: string[]) {
  const current = words.at(-1) ?? '';
  return (await candidates(program, words.slice(0, -1), current)).filter((word) => word.startsWith(current));
}
