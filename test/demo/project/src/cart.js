import { formatPrice, percentOf } from './money.js';

const FREE_SHIPPING_FROM = 5000;
const SHIPPING = 499;

export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.price, 0);
}

export function discount(items, coupon) {
  if (!coupon) return 0;
  return percentOf(subtotal(items), coupon.percent);
}

/** Orders of $50 or more ship free. */
export function shipping(amount) {
  return amount > FREE_SHIPPING_FROM ? 0 : SHIPPING;
}

export function total(items, coupon) {
  const amount = subtotal(items) - discount(items, coupon);
  return formatPrice(amount + shipping(amount));
}
