/** Clips, graphs and pose stages, on a model that a pack makes. */
import { AnimationEvent, Animator, GlobalTransform, Ragdoll, SceneInstance, SpringBones, Update } from 'oriel';
import { equal, near, testWith } from './harness.js';

const lift = (y: number) => ({ entity: 'suite-arm', property: 'position', times: [0], values: [0, y, 0] }) as const;

testWith('a graph blends its clips by a parameter, and tells of a state that a trigger starts', (scope) => {
  const heard: string[] = [];
  scope.system(Update, 'hearAnimation', { events: [AnimationEvent] }, (_, { events }) => {
    heard.push(...events(AnimationEvent).map(({ kind, name }) => `${kind} ${name}`));
  });
  return function* ({ animation, packs, world }) {
    const clips = [
      { clip: '#clip/low', at: 0 },
      { clip: '#clip/high', at: 1 },
    ];
    packs.admit('suite-crane', {
      scenes: {
        main: {
          entities: { 'suite-arm': {}, 'suite-hook': { parent: 'suite-arm', Transform: { position: [1, 0, 0] } } },
        },
      },
      clips: { low: { channels: [lift(1)] }, high: { channels: [lift(5)] } },
      graphs: {
        main: {
          parameters: { height: 0, drop: 'trigger' },
          states: { hold: { blend: 'height', clips }, dropped: { clip: '#clip/low' } },
          transitions: [{ to: 'dropped', when: 'drop', fade: 0 }],
        },
      },
    });
    const { guid, assets } = packs.generate('suite-crane', 'suite-crane-1');
    const graph = Animator({ graph: assets['graph/main'] });
    const crane = world.spawn(SceneInstance({ scene: guid }), graph, SpringBones({ root: 'suite-arm' }));
    animation.set(crane, 'height', 0.25);
    for (let tick = 0; tick < 3; tick++) yield;
    const arm = world.find('suite-arm');
    near(world.get(arm, GlobalTransform).position(), [0, 2, 0]);
    animation.trigger(crane, 'drop');
    for (let tick = 0; tick < 2; tick++) yield;
    near(world.get(arm, GlobalTransform).position(), [0, 1, 0]);
    world.insert(crane, Ragdoll({ root: 'suite-arm', mask: 0, velocity: [0, -6, 0] }));
    for (let tick = 0; tick < 2; tick++) yield;
    equal(world.get(arm, GlobalTransform).position().y < 0.95, true);
    equal([animation.state(crane), heard], ['dropped', ['entered hold', 'entered dropped']]);
  };
});
