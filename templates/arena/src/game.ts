/** Arena: one holds the gate open, and another kicks the ball through. */
import type { Scope } from 'oriel';
import { hud } from './hud.ts';
import { pitch } from './pitch.ts';
import { players } from './players.ts';

export default function game(scope: Scope): void {
  scope.plugin(players);
  scope.plugin(pitch);
  scope.plugin(hud);
}
