import type { Scope } from 'oriel';
import { match } from './match';
import { view } from './view';
import { wrestlers } from './wrestlers';

export default function game(scope: Scope): void {
  for (const part of [wrestlers, match, view]) scope.plugin(part);
}
