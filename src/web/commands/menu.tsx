import './commands.css';
import { Menu } from '@base-ui/react/menu';
import { useState } from 'react';
import type { Card } from '../../contract/card.ts';
import { useDesk } from '../canvas/desk.ts';
import type { Command } from './command.ts';
import { Shortcut, useBindings } from './shortcuts.tsx';
import { availableCommands } from './table.ts';
import { useLeave } from './use-leave.ts';

function menuFor([first, second]: Card[]) {
  if (!first) return 'ground';
  return second || first.kind === 'region' ? 'group' : 'card';
}

/** The one menu: of what is chosen, or else of the bare canvas. */
export function CanvasMenu({ anchor, align }: { anchor: DOMRect; align: 'start' | 'end' }) {
  const desk = useDesk();
  const bindings = useBindings();
  const leave = useLeave();
  const [commands] = useState(() => {
    const menu = menuFor(desk.arrangement.targets());
    return availableCommands(desk).filter(({ menus }) => menus?.includes(menu));
  });
  const swatches = commands.filter(({ colour }) => colour);
  const rows = commands.filter(({ colour }) => !colour);
  const choose =
    ({ run }: Command) =>
    () =>
      leave(() => run(desk, desk.camera.pointAt(anchor)));
  const familyOf = (command?: Command) => /^(verb|new|drawing|open)\./.exec(command?.id ?? '')?.[0];

  return (
    <Menu.Root
      open
      onOpenChange={(_, { reason }) => ['escape-key', 'outside-press', 'focus-out'].includes(reason) && leave()}
    >
      <Menu.Portal>
        <Menu.Positioner anchor={{ getBoundingClientRect: () => anchor }} align={align} sideOffset={4}>
          <Menu.Popup className="popup panel menu" finalFocus={false}>
            {rows.map((command, index) => [
              index > 0 && familyOf(command) !== familyOf(rows[index - 1]) && <Menu.Separator key="line" />,
              <Menu.Item key={command.id} className="option" onClick={choose(command)}>
                <command.icon size={14} /> {command.name} <Shortcut of={command.id} bindings={bindings} />
              </Menu.Item>,
            ])}
            {swatches.length > 0 && (
              <Menu.Group className="swatches">
                {swatches.map((command) => (
                  <Menu.Item
                    key={command.id}
                    className={`hue-${command.colour}`}
                    aria-label={command.name}
                    onClick={choose(command)}
                  />
                ))}
              </Menu.Group>
            )}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
