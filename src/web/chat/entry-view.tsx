import { Bell, ChevronRight, X } from 'lucide-react';
import { memo, useState } from 'react';
import { bareTool, FROM_SKERRY } from '../../contract/narration.ts';
import type { Entry } from '../../contract/transcript.ts';
import { visible } from '../../contract/visible.ts';
import { Diff, Verbatim } from '../inbox/subject.tsx';
import { AppCard } from './app-card.tsx';
import { Markdown } from './markdown.tsx';

/** Parsing some Markdown takes time out of all proportion to its length, so a longer reply is shown as it was written. */
const MAX_MARKDOWN_CHARS = 50_000;

export type Of<Type> = Extract<Entry, { type: Type }>;

function Tool({ call, result }: { call: Of<'tool'>; result?: Of<'result'> }) {
  const [open, setOpen] = useState(false);
  return (
    <details
      className="chat-tool"
      data-entries={`${call.id} ${result?.id ?? ''}`}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <ChevronRight size={13} />
        <strong>{visible(bareTool(call.name))}</strong>
        <code className="truncate">{visible(call.summary)}</code>
        {result?.failed && <X size={13} className="problem" aria-label="Failed" />}
      </summary>
      {open && <Verbatim>{call.diff ? <Diff hunks={call.diff} /> : visible(call.text)}</Verbatim>}
      {open && result?.text && <Verbatim dim>{visible(result.text)}</Verbatim>}
    </details>
  );
}

/** What woke the agent, without the ids that only it has a use for. */
function Wake({ id, text }: { id: string; text: string }) {
  const news = text
    .slice(FROM_SKERRY.length + 1)
    .replaceAll(/ \([a-z]_\w{8}\)/g, '')
    .replaceAll(/^The person /gm, 'You ')
    .replaceAll('for the person', 'for you');
  return (
    <p className="chat-wake" data-entries={id} title={news}>
      <Bell size={12} aria-label="Woken" />
      <span>{news}</span>
    </p>
  );
}

/** A prompt, which names its sender if that was not the person. */
function Prompt({ id, text }: { id: string; text: string }) {
  const [mark = '', sender] = /^\[Message from (.+?) \([a-z]_\w{8}\)\] /.exec(text) ?? [];
  return (
    <p className="chat-prompt chat-plain" data-entries={id}>
      {sender && <small>From {sender}</small>}
      {text.slice(mark.length)}
    </p>
  );
}

/** A result is shown inside its call. */
export const EntryView = memo(function EntryView({
  entry,
  result,
}: {
  entry: Exclude<Entry, Of<'result'>>;
  result?: Of<'result'>;
}) {
  const { id } = entry;
  const text = visible(entry.text);
  const plain = <p className="chat-plain">{text}</p>;
  switch (entry.type) {
    case 'user':
      return text.startsWith(FROM_SKERRY) ? <Wake id={id} text={text} /> : <Prompt id={id} text={text} />;
    case 'assistant':
      if (entry.app) return <AppCard app={entry.app} />;
      return (
        <div className="chat-reply" data-entries={id}>
          {text.length > MAX_MARKDOWN_CHARS ? plain : <Markdown text={text} />}
        </div>
      );
    case 'tool':
      return <Tool call={entry} result={result} />;
    case 'notice':
      return (
        <p className={entry.failed ? 'chat-plain problem' : 'chat-plain dim'} data-entries={id}>
          {text}
        </p>
      );
  }
});
