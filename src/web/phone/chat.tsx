import { useState } from 'react';
import { currentStep } from '../../contract/narration.ts';
import { visible } from '../../contract/visible.ts';
import { Composer } from '../chat/composer.tsx';
import { placeOf } from '../chat/place.ts';
import { Standing } from '../chat/standing.tsx';
import { Transcript } from '../chat/transcript.tsx';
import { byId, useSession, useShortPath, useWorkspace } from '../session/session.ts';
import { AGENT_LOOKS, Status } from '../ui/status.tsx';
import { useDevice } from './context.ts';
import { Frame, Gone } from './frame.tsx';

export function Chat({ id }: { id: string }) {
  const { attempt } = useSession();
  const { grants } = useDevice();
  const short = useShortPath();
  const agent = useWorkspace(({ agents }) => byId(agents, id));
  const [steers, setSteers] = useState(false);
  if (!agent) return <Gone />;

  const { title, status, detail, running, terminalId } = agent;
  const isWorking = status === 'working';

  function send(text: string) {
    // The tick is for one message. Left on, it would cut the next turn short too.
    setSteers(false);
    return attempt('agent.send', { id, text, now: isWorking && steers });
  }

  return (
    <Frame title={title} back="#">
      <div className="phone-row phone-status">
        <Status look={AGENT_LOOKS[status]} />
        <span className="dim truncate">{visible(isWorking ? currentStep(detail) : placeOf(agent, short))}</span>
        <a className="button" href={`#terminal/${terminalId}`}>
          Terminal
        </a>
      </div>
      <Transcript agent={agent} narrated />
      <div className="phone-standing">
        <Standing agent={agent} />
      </div>
      {grants.includes('type') && running && status !== 'unknown' && (
        <>
          {isWorking && (
            <label className="phone-steer">
              <input type="checkbox" checked={steers} onChange={({ target }) => setSteers(target.checked)} />
              Interrupt it with this message
            </label>
          )}
          <Composer agent={agent} steers={steers} onSend={send} />
        </>
      )}
    </Frame>
  );
}
