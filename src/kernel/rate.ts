/** Returns a function that counts an amount, and says whether this second's total is still within `most`. */
export function perSecond(most: number) {
  let [since, total] = [-Infinity, 0];
  return (amount = 1) => {
    if (performance.now() - since >= 1000) [since, total] = [performance.now(), 0];
    total += amount;
    return total <= most;
  };
}
