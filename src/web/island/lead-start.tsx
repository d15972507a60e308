import { useEffect, useState } from 'react';
import type { Line } from '../../contract/chat.ts';
import { visible } from '../../contract/visible.ts';
import { ProviderList, type Providers } from '../launch/providers.tsx';
import { useSession, useWorkspace } from '../session/session.ts';
import { Choice } from '../ui/choice.tsx';
import { PROFILES } from '../ui/profiles.ts';
import { SteerBar } from './steer-bar.tsx';

const SHOWN_LINES = 5;

/** What Skerry and outside agents have said while there is no lead's chat to say it in. */
function Said() {
  const { attempt } = useSession();
  const said = useWorkspace((workspace) => workspace.said);
  const [lines, setLines] = useState<Line[]>([]);
  useEffect(() => {
    if (said) void attempt('chat.list', {}).then((reply) => reply && setLines(reply.lines));
  }, [attempt, said]);
  return lines
    .filter(({ agentId }) => !agentId)
    .slice(-SHOWN_LINES)
    .map(({ seq, by, name, text }) => (
      <p key={seq} className="chat-plain dim">
        {visible(by ? `${name}: ${text}` : text)}
      </p>
    ));
}

/** The lead's tab before its first task. */
export function LeadStart({ providers }: { providers: Providers }) {
  const { attempt } = useSession();
  const [chosen, setChosen] = useState<string>();
  const [isAuto, setAuto] = useState(false);
  const provider = providers.installed.find(({ id }) => id === chosen) ?? providers.installed[0];
  if (!provider) return providers.all && <ProviderList providers={providers} />;

  const canAuto = provider.profiles.includes('auto');
  const profile = isAuto && canAuto ? 'auto' : 'ask';
  return (
    <>
      <div className="island-welcome">
        <Said />
        <p>
          <strong>The lead</strong> takes a task, starts agents for it in your projects, and reports back. Nothing runs
          until you write to it.
        </p>
        <fieldset>
          <legend className="label">It runs on</legend>
          <div className="choices">
            {providers.installed.map(({ id, name }) => (
              <Choice key={id} name="lead" label={name} checked={id === provider.id} onChange={() => setChosen(id)} />
            ))}
          </div>
        </fieldset>
        {canAuto && (
          <fieldset>
            <legend className="label">The profile for it and its agents</legend>
            <div className="choices">
              {(['ask', 'auto'] as const).map((each) => (
                <Choice
                  key={each}
                  name="lead-profile"
                  label={PROFILES[each].name}
                  hint={PROFILES[each].hint}
                  checked={each === profile}
                  onChange={() => setAuto(each === 'auto')}
                />
              ))}
            </div>
          </fieldset>
        )}
      </div>
      <SteerBar onSend={(prompt) => attempt('lead.start', { provider: provider.id, profile, prompt })} />
    </>
  );
}
