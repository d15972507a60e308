/** When the control that has the keyboard goes away, as an answered request does, the keyboard stays in its card or panel. */

export const holderOf = (control: Element) => control.closest<HTMLElement>('.card, .island-panel, .home');

function heirOf(lost: Element, holder: HTMLElement) {
  // Someone who was typing must not find their next letter answering an approval.
  const wasAnswering = lost.closest('.request') && !lost.matches('input, textarea');
  return (wasAnswering && holder.querySelector<HTMLElement>('.request')) || holder;
}

export function keepFocus() {
  let watch: MutationObserver | undefined;

  function follow({ target }: FocusEvent) {
    watch?.disconnect();
    const focused = target as Element;
    const holder = holderOf(focused);
    if (!holder) return;
    watch = new MutationObserver(() => {
      if (!focused.isConnected && document.activeElement === document.body)
        heirOf(focused, holder).focus({ preventScroll: true });
    });
    // Only its own ancestors, since a terminal beside it changes all the time.
    for (let each = focused; each !== holder && each.parentElement; each = each.parentElement)
      watch.observe(each.parentElement, { childList: true });
  }

  addEventListener('focusin', follow);
  return () => {
    removeEventListener('focusin', follow);
    watch?.disconnect();
  };
}
