import { Asterisk, Bot, Terminal, type LucideIcon } from 'lucide-react';

const ICONS: Record<string, LucideIcon> = { terminal: Terminal, claude: Asterisk };

/** The emblem of a provider, or of a plain terminal. */
export function Mark({ of }: { of: string }) {
  const Icon = ICONS[of] ?? Bot;
  return (
    <span className="mark">
      <Icon strokeWidth={2.25} />
    </span>
  );
}
