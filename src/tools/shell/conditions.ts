// `[[ ]]` and `case` run no program, but their outcome gives away what their words hold.
import { forEachChild, type Case, type SyntaxNode, type TestCommand } from 'unbash';
import { Call, emptyPart } from './call';
import type { Findings } from './findings';
import { test } from './programs/builtins';
import type { Scope } from './scope';
import { expandWhole, literal, written, type Arg } from './words';

export function addTest(node: TestCommand, scope: Scope, found: Findings): void {
  const args: Arg[] = [];
  const gather = (child: SyntaxNode): void => {
    if (child.type === 'TestUnary') {
      args.push(literal(child.operator), expandWhole(child.operand, scope, found));
      if (child.operator === '-v') found.unclear('With `-v`, text can become a command.');
    } else if (child.type === 'TestBinary') {
      const sides = [child.left, child.right].map((word) => expandWhole(word, scope, found));
      args.push(...sides.toSpliced(1, 0, literal(child.operator)));
      const isArithmetic = /^-(eq|ne|lt|le|gt|ge)$/.test(child.operator);
      if (isArithmetic && sides.some(({ value }) => !/^(\d+|\$[?#])$/.test(value))) {
        found.unclear('It compares text as arithmetic, which can run a command.');
      }
    } else forEachChild(child, gather);
  };
  gather(node.expression);
  const call = new Call(emptyPart(`[[ ${written(args)} ]]`), scope.directories, found);
  test(call, args);
  found.add({ ...call.part, effect: call.doubtful ? 'unknown' : 'reads' });
}

export function addCase({ word, items }: Case, scope: Scope, found: Findings): void {
  const words = [word, ...items.flatMap(({ pattern }) => pattern)];
  if (words.some((each) => expandWhole(each, scope, found).kind === 'open')) {
    found.add({ ...emptyPart(`case ${word.text}`), effect: 'unknown' });
  }
}
