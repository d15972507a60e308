import type { Happening } from '../../contract/transcript.ts';

/** The fence is longer than any run of backticks inside it. */
function fenced(text: string, language = '') {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function markdownOf(happening: Happening, agentName: string) {
  switch (happening.type) {
    case 'user':
      return `## Prompt\n\n${happening.text}`;
    case 'assistant':
      return `## ${agentName}\n\n${happening.text}`;
    case 'tool':
      return `**${happening.name}**\n\n${happening.diff ? `${happening.summary}\n\n${fenced(happening.diff, 'diff')}` : fenced(happening.text)}`;
    case 'result':
      return `${happening.failed ? 'It failed' : 'Result'}:\n\n${fenced(happening.text)}`;
    case 'notice':
      return happening.text.replaceAll(/^/gm, '> ');
  }
}
