/** Whether views are dark or light. Programs ask as they start, which after a reboot is before any view can say. */
import type { Scheme } from '../../contract/palettes.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { readIfPresent, replaceFile } from '../../platform/home.ts';

export function rememberScheme({ home, log }: Kernel) {
  let scheme: Scheme = readIfPresent(home.scheme)?.toString() === 'light' ? 'light' : 'dark';
  return {
    get: () => scheme,
    set(shown: Scheme) {
      if (shown === scheme) return;
      scheme = shown;
      try {
        replaceFile(home.scheme, shown);
      } catch (error) {
        log.error("The views' colour scheme could not be stored", error);
      }
    },
  };
}
