import type { Notice } from '../../contract/attention.ts';
import logo from '../ui/logo.svg?raw';

/** The most pressing first. Each has the shape and the colour of its status. */
const BADGES = {
  'needs-you': '<path d="M22 1l9 9-9 9-9-9z" fill="#f5b544" stroke="#262b34" stroke-width="2"/>',
  failed: '<path d="M17 4l11 11m0-11L17 15" stroke="#f47b7b" stroke-width="5" stroke-linecap="round"/>',
  finished: '<path d="M15 9l5 5 9-10" fill="none" stroke="#6ea8fe" stroke-width="5" stroke-linecap="round"/>',
};

/** Puts the news in the tab's title and icon. */
export function showInTab(counts: Record<Notice['reason'], number>) {
  const news = (Object.keys(BADGES) as Notice['reason'][]).filter((reason) => counts[reason] > 0);
  const words = {
    'needs-you': counts['needs-you'] > 1 ? 'need you' : 'needs you',
    failed: 'failed',
    finished: 'finished',
  };
  document.title = [...news.map((reason) => `${counts[reason]} ${words[reason]}`), 'Skerry'].join(' · ');
  const icon = logo.replace('</svg>', `${news[0] ? BADGES[news[0]] : ''}</svg>`);
  document.querySelector('link[rel=icon]')?.setAttribute('href', `data:image/svg+xml,${encodeURIComponent(icon)}`);
}
