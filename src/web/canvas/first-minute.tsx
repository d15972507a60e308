import { ProviderList, type Providers } from '../launch/providers.tsx';
import { Splash } from '../ui/splash.tsx';
import { useDesk } from './desk.ts';

/** The empty workspace. */
export function FirstMinute({ providers }: { providers: Providers }) {
  const { newAgent, newTerminal } = useDesk();
  if (!providers.all) return null;
  const ready = providers.installed.length > 0;
  return (
    <Splash title={ready ? 'Start your first agent' : 'No agent CLI was found'}>
      <p>
        {ready
          ? 'It runs in a real terminal that outlives this page, and its card turns amber when it needs you.'
          : 'Skerry runs the agent CLIs on this computer. Install one, in a terminal here if you like.'}
      </p>
      <ProviderList providers={providers} />
      <button className="button primary large" onClick={() => void (ready ? newAgent() : newTerminal())}>
        {ready ? 'Start an agent' : 'Open a terminal'}
      </button>
    </Splash>
  );
}
