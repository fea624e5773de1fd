/** One game that tests the `oriel` module. Both engines run it for 600 ticks, and must agree on its hash. */
import type { Scope } from 'oriel';
import './animation.js';
import './data.js';
import './math.js';
import './physics.js';
import './plugins.js';
import './queries.js';
import './sound.js';
import './spans.js';
import { runTests } from './harness.js';
import { swarm } from './swarm.js';

export default function game(scope: Scope): void {
  scope.plugin(runTests);
  scope.plugin(swarm);
}
