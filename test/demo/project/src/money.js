// Amounts are whole cents.

export function percentOf(cents, percent) {
  return Math.round((cents * percent) / 100);
}

export function formatPrice(cents) {
  return `$${cents / 100}`;
}
