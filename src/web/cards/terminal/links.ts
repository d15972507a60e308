/** Links in a terminal: those a program marks (OSC 8), and plain addresses. */
import { WebLinksAddon } from '@xterm/addon-web-links';
import type { Terminal } from '@xterm/xterm';

/** As the browser would read it, without the name and password that could pose as its host. */
function targetOf(address: string) {
  const url = URL.parse(address);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined;
  return Object.assign(url, { username: '', password: '' }).href;
}

/** `onHover` gets the real target, since a marked link's text can say anything. */
export function followLinks(xterm: Terminal, onHover: (target?: string) => void) {
  function activate({ ctrlKey, metaKey }: MouseEvent, address: string) {
    const target = targetOf(address);
    if (target && (ctrlKey || metaKey)) open(target, '_blank', 'noopener,noreferrer');
  }
  const hovering = { hover: (_: MouseEvent, address: string) => onHover(targetOf(address)), leave: () => onHover() };
  xterm.options.linkHandler = { activate, ...hovering };
  xterm.loadAddon(new WebLinksAddon(activate, hovering));
}
