/** What is pasted or dropped into a terminal, and what its program copies. */
import type { Terminal } from '@xterm/xterm';
import { upload } from '../../chat/upload.ts';
import type { Session } from '../../session/session.ts';

const OSC_CLIPBOARD = 52;

/** A paste travels in one frame, so that it arrives whole or not at all. */
const MAX_PASTE_BYTES = 4 * 1024 * 1024;

/** Any of these could end a bracketed paste early, or act as a key inside it. */
const CONTROLS = /[^\P{Cc}\t\n\r]/gu;

/** Ctrl+Shift+V is the browser's "paste as plain text", which leaves a picture out. */
async function copiedPictures() {
  const items = await navigator.clipboard.read().catch(() => []);
  const pictures = items.filter(({ types }) => types.includes('image/png'));
  return Promise.all(pictures.map(async (item) => new File([await item.getType('image/png')], 'image.png')));
}

/** For a paste on a chord of the person's own. The browser may ask them first. */
export async function readClipboard() {
  const transfer = new DataTransfer();
  transfer.setData('text/plain', await navigator.clipboard.readText());
  return transfer;
}

export async function textOf(session: Session, id: string, transfer: DataTransfer, isPaste: boolean) {
  const text = transfer.getData('text/plain');
  // A spreadsheet copies its cells both as text and as a picture. A file manager adds the file's name or address.
  const isText = text !== '' && (transfer.files.length === 0 || (isPaste && transfer.types.includes('text/html')));
  if (isText && new Blob([text]).size > MAX_PASTE_BYTES)
    throw new Error('That is over 4 MiB. Drop it as a file instead.');
  if (isText) return text.replace(CONTROLS, '');
  const files = transfer.files.length === 0 && isPaste ? await copiedPictures() : [...transfer.files];
  let paths = '';
  for (const file of files) paths += `${(await upload(session, id, file)).quoted} `;
  return paths;
}

/** Only the terminal that the person is in may write to their clipboard, and none may read it. */
export function onProgramCopy(xterm: Terminal, copy: (text: string) => void) {
  xterm.parser.registerOscHandler(OSC_CLIPBOARD, (data) => {
    const encoded = /^\w*;([\w+/]{2,})={0,2}$/.exec(data)?.[1];
    if (!encoded || !document.hasFocus() || document.activeElement !== xterm.textarea) return true;
    try {
      copy(new TextDecoder().decode(Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0))));
    } catch {
      // What is not base64 copies nothing.
    }
    return true;
  });
}
