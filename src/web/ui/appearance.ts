/** The theme and the scale, which are set on the page's root for the styles to follow. */
import type { Settings } from '../../contract/settings.ts';

type Appearance = Pick<Settings, 'theme' | 'uiScale'>;

/** Kept in the browser too, for what a page shows before it has the settings. */
const APPEARANCE_KEY = 'skerry.appearance';

const root = document.documentElement;
const systemIsLight = matchMedia('(prefers-color-scheme: light)');

function apply() {
  const stored = localStorage.getItem(APPEARANCE_KEY);
  const { theme, uiScale }: Appearance = stored ? (JSON.parse(stored) as Appearance) : { theme: 'system', uiScale: 1 };
  const system = systemIsLight.matches ? 'light' : 'dark';
  const shown = theme === 'system' ? system : theme;
  if (root.dataset.theme !== shown) root.dataset.theme = shown;
  root.style.setProperty('--ui-scale', String(uiScale));
}

export function followAppearance() {
  apply();
  systemIsLight.addEventListener('change', apply);
}

export function setAppearance({ theme, uiScale }: Appearance) {
  localStorage.setItem(APPEARANCE_KEY, JSON.stringify({ theme, uiScale }));
  apply();
}

export const shownScheme = () => (root.dataset.theme === 'light' ? 'light' : 'dark');

/** For what is not drawn by the styles, such as a terminal. */
export function onThemeChange(listener: () => void, signal: AbortSignal) {
  const observer = new MutationObserver(listener);
  observer.observe(root, { attributeFilter: ['data-theme'] });
  signal.addEventListener('abort', () => observer.disconnect());
}
