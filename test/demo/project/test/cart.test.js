import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shipping, subtotal, total } from '../src/cart.js';

test('the subtotal counts quantities', () => {
  assert.equal(subtotal([{ price: 1250, quantity: 3 }]), 3750);
});

test('an order of exactly $50 ships free', () => {
  assert.equal(shipping(5000), 0);
});

test('a total shows two decimals', () => {
  assert.equal(total([{ price: 6500, quantity: 1 }], { percent: 10 }), '$58.50');
});
