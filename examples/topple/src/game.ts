import type { Scope } from 'oriel';
import { cannon } from './cannon';
import { hud } from './hud';
import { pond } from './pond';
import { rules } from './rules';

export default function game(scope: Scope): void {
  for (const plugin of [cannon, pond, rules, hud]) scope.plugin(plugin);
}
