/** The little that must be known about escape sequences outside the emulator. Texts here hold one byte in each character. */

const ESC = 0x1b;
const BEL = 0x07;
const CANCEL = new Set([0x18, 0x1a]);
const CSI = '['.charCodeAt(0);
const OSC = ']'.charCodeAt(0);
const STRING_OPENERS = new Set(Buffer.from(']PX^_'));

/** The bytes of the UTF-8 character that begins with this one. */
function lengthFromFirst(byte: number) {
  if (byte >= 0xf0) return 4;
  return byte >= 0xe0 ? 3 : 2;
}

function unfinishedCharacterAt(bytes: Buffer) {
  for (let back = 1; back <= 3 && back <= bytes.length; back++) {
    const byte = bytes.readUInt8(bytes.length - back);
    if (byte < 0x80) break;
    if (byte >= 0xc0) return lengthFromFirst(byte) > back ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}

/** Whether the sequence that begins at `at` is still open at `end`. No other ESC lies between them. */
function isOpen(bytes: Buffer, at: number, end: number) {
  const opener = bytes[at + 1];
  if (opener === undefined || at + 1 === end) return true;
  if (STRING_OPENERS.has(opener)) {
    const body = bytes.subarray(at + 2, end);
    return ![...CANCEL, ...(opener === OSC ? [BEL] : [])].some((closer) => body.includes(closer));
  }
  const firstFinal = opener === CSI ? 0x40 : 0x30;
  for (let index = opener === CSI ? at + 2 : at + 1; index < end; index++) {
    const byte = bytes.readUInt8(index);
    if ((byte >= firstFinal && byte !== 0x7f) || CANCEL.has(byte)) return false;
  }
  return true;
}

/**
 * The length of the longest prefix that ends between sequences and between characters.
 * Screens are fed only such prefixes, so that a snapshot is never taken in the middle of either.
 */
export function wholeLength(bytes: Buffer) {
  const at = bytes.lastIndexOf(ESC);
  if (at < 0 || !isOpen(bytes, at, bytes.length)) return unfinishedCharacterAt(bytes);

  // A final lone ESC may be the first half of the terminator of a string.
  const before = at > 0 && at === bytes.length - 1 ? bytes.lastIndexOf(ESC, at - 1) : -1;
  return before >= 0 && isOpen(bytes, before, at) ? before : at;
}

const QUERY = new RegExp(
  [
    String.raw`\x1b\[[>=]?[\d;]*c`, // device attributes
    String.raw`\x1b\[\??[\d;]*n`, // status and cursor position
    String.raw`\x1b\[\??\d+\$p`, // a mode's value
    String.raw`\x1b\[>\d*q`, // name and version
    String.raw`\x1b\[\?u`, // keyboard flags
    String.raw`\x1b\[(?:1[13-689]|2[01])(?:;\d+)?t`, // window reports
    String.raw`\x1bP[$+]q[^\x1b]*\x1b\\`, // a setting, or a capability
    String.raw`\x1b\](?:4|1[0-2]|52);[^\x1b\x07]*\?(?:\x07|\x1b\\)`, // a colour, or the clipboard
  ].join('|'),
  'g',
);

/** The daemon alone answers a program's queries, so no viewer gets to see them. */
export const withoutQueries = (text: string) => text.replace(QUERY, '');

/** Anything but text, its style, and erasing within a line: other sequences, shifts of character set, 8-bit controls. */
const NOT_FLOWING = /\x1b(?!\[[\d;:]*[mK])|[\x0e\x0f]|\xc2[\x80-\x9f]/;

/** Whether this output can only write on the cursor's row and move down. */
export const isFlowing = (text: string) => !NOT_FLOWING.test(text);

export const STYLES = /\x1b\[[\d;:]*m/g;

/** The sequences that leave the style as this flowing output does. */
export function stylesIn(text: string) {
  if (!text.includes('\x1b')) return '';
  const reset = text.lastIndexOf('\x1b[0m');
  return (
    text
      .slice(Math.max(reset < 0 ? text.lastIndexOf('\x1b[m') : reset, 0))
      .match(STYLES)
      ?.join('') ?? ''
  );
}

/** Control strings, control sequences and short escapes. */
export const SEQUENCES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b]*\x07?|[ -/]*[0-~])/g;

/** Reports of focus and of the pointer, which a terminal sends without a key being pressed. */
const REPORTS = /\x1b\[(?:[IO]|<\d+;\d+;\d+[Mm]|M[^]{3}|\?997;\dn)/g;

export const withoutReports = (input: string) => input.replace(REPORTS, '');
