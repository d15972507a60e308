import { holds } from '../../contract/geometry.ts';
import { visible } from '../../contract/visible.ts';
import { byId, useSession, useShortPath, useWorkspace } from '../session/session.ts';
import { MenuButton } from './card-menu.tsx';
import type { CardProps } from './cue.ts';
import { Drawing } from './drawing.tsx';
import { useDraft } from './use-draft.ts';

export function RegionCard({ id, cue }: CardProps) {
  const { attempt } = useSession();
  const short = useShortPath();
  const region = useWorkspace(({ cards, agents, terminals }) => {
    const card = byId(cards, id);
    if (card?.kind !== 'region') return undefined;
    const folders = new Set(
      cards.flatMap((each) => (holds(card, each) && (byId(agents, each.id) ?? byId(terminals, each.id))?.cwd) || []),
    );
    return { name: card.name, colour: card.colour, folder: folders.size === 1 ? [...folders][0] : undefined };
  });
  // A name that is left empty goes back to what it was.
  const save = async (name: string) => !name.trim() || attempt('region.edit', { id, name });
  const field = useDraft<HTMLInputElement>(region?.name ?? '', save, cue);
  if (!region) return null;

  return (
    <Drawing kind="region" label={`Region: ${visible(region.name)}`} colour={region.colour}>
      <header className="card-grip">
        <label data-text={field.value || region.name}>
          <input
            {...field}
            className="nodrag"
            aria-label="Region name"
            placeholder={region.name}
            tabIndex={-1}
            size={1}
            maxLength={200}
          />
        </label>
        <span className="dim truncate">{region.folder && visible(short(region.folder))}</span>
        <div className="card-menu nodrag">
          <MenuButton label="Region menu" />
        </div>
      </header>
    </Drawing>
  );
}
