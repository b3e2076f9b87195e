import { expect, test } from 'vitest';
import { NameSearch } from '../../src/workspace/name-search';

const DEEP = 'packages/storefront/source/features/checkout/';
const names = new NameSearch();
// Thousands of shorter names that hold the letters of most queries below.
for (let index = 0; index < 5000; index++) names.add({ name: `xcxaxrxt/xmxoxdxexl${index}.ts` });
for (const name of ['cart.ts', 'cart/', 'cart/src/model.ts', 'CartModel.tsx', 'Đơn hàng.md', '説明.md'])
  names.add({ name: DEEP + name });

test.each([
  ['cart.ts', 'cart.ts'],
  ['cartmodel', 'CartModel.tsx'],
  ['cart/model', 'cart/src/model.ts'],
  ['src\\model', 'cart/src/model.ts'],
  ['cart/', 'cart/'],
  ['donhang', 'Đơn hàng.md'],
  ['Đơn', 'Đơn hàng.md'],
  ['説明', '説明.md'],
])('%s finds a deep name among thousands of shorter, poorer matches', async (query, name) => {
  expect(await names.search(query, 12)).toContainEqual({ name: DEEP + name });
});

test('an empty query lists the shortest names, and one that matches nothing lists none', async () => {
  expect(await names.search('', 1)).toEqual([{ name: 'xcxaxrxt/xmxoxdxexl0.ts' }]);
  expect(await names.search('zzz', 12)).toEqual([]);
});

test('typing a query key by key finds what asking for it at once does', async () => {
  for (const query of ['cart/model', 'donhang', 'cart mod', 'xmxoxdxexl4999']) {
    await names.search('zzz', 12);
    const atOnce = await names.search(query, 12);
    for (let length = 0; length < query.length; length++) await names.search(query.slice(0, length), 12);
    expect(atOnce).not.toEqual([]);
    expect(await names.search(query, 12)).toEqual(atOnce);
  }
});
