import { Command } from '../ui/command.tsx';
import { Splash } from '../ui/splash.tsx';

/** The keeper answers, and says that no daemon can start. */
export function Outage() {
  return (
    <div className="outage" role="alert">
      <Splash title="Skerry could not start">
        <p>
          Your terminals and agents are still running, and this page returns to them by itself. To see the cause and try
          again, run:
        </p>
        <Command text="skerry start" />
      </Splash>
    </div>
  );
}
