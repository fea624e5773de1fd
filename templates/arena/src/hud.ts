/** What only a player sees: bodies, name plates, the score and the chat field. None of it is replicated. */
import {
  ChildOf,
  Control,
  component,
  MaterialValues,
  MeshRenderer,
  Name,
  Replicated,
  resource,
  type Scope,
  Text,
  Transform,
  UiEvent,
  UiFollow,
  Update,
} from 'oriel';
import { Score, Scored } from './pitch.ts';
import { Player, Say } from './players.ts';

/** A text that the game keeps up to date. `player` is the one that it hangs from. */
const Readout = component('Readout', { of: { enum: ['score', 'banner', 'player'] } });

const Banner = resource('Banner', { text: 'string', until: { type: 'f64', doc: 'When it goes, by `Time.elapsed`.' } });

const COLORS = [
  [0.05, 0.3, 0.9, 1],
  [0.9, 0.06, 0.15, 1],
  [0.9, 0.7, 0.05, 1],
  [0.5, 0.1, 0.8, 1],
];

export function hud(scope: Scope): void {
  scope.system(Update, 'dress', { read: [Replicated], added: [Player] }, (rows, { net, commands }) => {
    for (const row of rows) {
      const color = COLORS[(row.get(Replicated).owner + 3) % COLORS.length];
      commands.spawn(
        ChildOf(row.entity),
        Name('body'),
        Transform({ position: [0, 0.7, 0], scale: [0.8, 1.4, 0.8] }),
        MeshRenderer('builtin:cylinder'),
        MaterialValues({ parameters: ['baseColor'], values: [color] }),
      );
      if (net.player() > 0) {
        commands.spawn(
          ChildOf(row.entity),
          Name('label'),
          UiFollow({ offset: [0, 2, 0] }),
          Text({ size: 22, weight: 700, align: 'center', outline: 2 }),
          Readout({ of: 'player' }),
        );
      }
    }
  });

  scope.systemSet(Update, 'hud', { runIf: ({ net }) => net.player() > 0 });

  scope.system(Update, 'chat', { inSet: 'hud', events: [UiEvent] }, (_, { events, net, world }) => {
    for (const { entity, kind, text } of events(UiEvent)) {
      if (kind !== 'submit' || entity === null) continue;
      net.send(Say, { text });
      world.mut(entity, Text).value = '';
      world.mut(entity, Control).focused = false;
    }
  });

  const options = { inSet: 'hud', read: [Readout, ChildOf], write: [Text], events: [Scored] };
  scope.system(Update, 'readOut', options, (rows, { events, net, time, world }) => {
    const [banner, score] = [world.resource(Banner), world.resource(Score).value];
    for (const { name } of events(Scored)) {
      banner.text = name ? `${name} scores!` : 'Goal!';
      banner.until = time.elapsed + 2;
    }
    for (const row of rows) {
      const [{ of }, parent] = [row.get(Readout), row.get(ChildOf).value];
      let value = '';
      if (of === 'score') value = `${score} ${score === 1 ? 'goal' : 'goals'}`;
      else if (of === 'banner' && !net.isConnected()) value = 'Reconnecting…';
      else if (of === 'banner' && time.elapsed < banner.until) value = banner.text;
      else if (of === 'player' && parent !== null) {
        const { name, said, away } = world.get(parent, Player);
        value = away ? `${name} (away)` : `${said}\n${name}`.trimStart();
      }
      if (row.get(Text).value !== value) row.mut(Text).value = value;
    }
  });
}
