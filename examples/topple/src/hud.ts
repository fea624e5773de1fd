import { type Scope, Text, UiEvent, Update, Visibility } from 'oriel';
import { start } from './rules';
import { Duck, LEVELS, Progress, Round } from './state';

export function hud(scope: Scope): void {
  scope.system(Update, 'hud', { with: [Duck], events: [UiEvent] }, (ducks, { world, events }) => {
    const { level, balls, phase } = world.resource(Round);
    const best = world.resource(Progress).best[level];
    const last = level === LEVELS.length - 1;
    const texts = {
      stage: `Level ${level + 1} of ${LEVELS.length}${best ? `  ·  Best ${best}` : ''}`,
      hint: LEVELS[level].hint,
      balls: '●'.repeat(balls).padEnd(LEVELS[level].balls, '○'),
      ducks: `Ducks left: ${ducks.count()}`,
      verdict: phase === 'lost' ? 'Out of balls' : last ? 'All ducks afloat!' : 'Splash!',
      next: last ? 'Play again' : 'Next level',
    };
    for (const [name, value] of Object.entries(texts)) world.mut(world.find(name), Text).value = value;
    world.mut(world.find('menu'), Visibility).state = phase === 'play' ? 'hidden' : 'inherited';
    world.mut(world.find('next'), Visibility).state = phase === 'won' ? 'inherited' : 'hidden';
    for (const { name } of events(UiEvent)) start(world, name === 'next' ? (level + 1) % LEVELS.length : level);
  });
}
