import type { Usage } from '../../contract/usage.ts';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

/** Only what the CLI has reported, such as "12.3K tokens · $0.42 · 18% context". */
export function usageText({ tokens, costUsd, contextPercent }: Usage = {}) {
  const parts = [
    tokens === undefined ? '' : `${compact.format(tokens)} tokens`,
    costUsd ? `$${costUsd.toFixed(2)}`.replace('$0.00', '<$0.01') : '',
    contextPercent === undefined ? '' : `${Math.round(contextPercent)}% context`,
  ];
  return parts.filter(Boolean).join(' · ');
}
