/** Game states, such as a menu and play. Invariant: one changes only at the start of an update. */
import type { Context } from './context.js';
import { Disabled } from './generated/types.js';
import { misuse } from './realm.js';
import { addSet, addSystem, type Condition, First, type Schedule, Update } from './systems.js';
import { type Component, component, layoutOf, type Part, type Resource, resource, typeNamed } from './types.js';
import { extend } from './views.js';

export interface StateValue<Label extends string> {
  /** The current state. */
  readonly current: Label;
  /** Asks for this state from the next update on. The last request wins, and the current state is not entered again. */
  set(next: Label): void;
}

/** The resource that holds a state. */
export type State<Label extends string = string> = Resource<StateValue<Label>>;

interface Stored {
  current: string;
  next: string;
  entered: boolean;
}

const during = (state: State): Component<{ value: string }> => typeNamed('component', `During${state.key}`);

function labelsOf(state: State): readonly string[] {
  const type = layoutOf(state, 'resource').fields[0]?.type;
  return typeof type === 'object' && 'enum' in type ? type.enum : [];
}

function checked(state: State, label: string): string {
  const labels = labelsOf(state);
  if (labels.includes(label)) return label;
  throw misuse(`a state of \`${state.key}\` (${labels.join(', ')}), but found \`${label}\``);
}

/** Declares a game state, at the top level of a module. `scope.state` starts it. */
export function state<const Label extends string>(name: string, labels: readonly Label[]): State<Label> {
  const fields = { current: { enum: labels }, next: { enum: labels }, entered: 'bool' } as const;
  const type = resource(name, fields, { doc: 'A game state.' });
  component(`During${name}`, { value: { enum: labels } }, { doc: 'Ends its entity with a state.' });
  extend(type, {
    set(this: Stored, next: string): void {
      this.next = next;
    },
  });
  return typeNamed('resource', name);
}

/** The schedule that runs when this state is entered. */
export function onEnter<Label extends string>(state: State<Label>, label: NoInfer<Label>): Schedule {
  return `enter ${state.key}.${checked(state, label)}`;
}

/** The schedule that runs when this state is left, before its entities are despawned. */
export function onExit<Label extends string>(state: State<Label>, label: NoInfer<Label>): Schedule {
  return `exit ${state.key}.${checked(state, label)}`;
}

/** A condition that holds in this state. */
export function inState<Label extends string>(state: State<Label>, label: NoInfer<Label>): Condition {
  return ({ world }) => world.resource(state).current === checked(state, label);
}

/** Despawns its entity when this state is left. */
export function During<Label extends string>(state: State<Label>, label: NoInfer<Label>): Part<{ value: string }> {
  return during(state)({ value: label });
}

/** Adds the system that makes the changes asked of a state. */
export function driveState(state: State): void {
  for (const label of labelsOf(state)) {
    // So that each schedule exists, with or without systems.
    for (const schedule of [onEnter, onExit]) addSet(schedule(state, label), `oriel.${state.key}`, {});
  }
  addSystem(Update, `change${state.key}`, { inSet: First }, (_, { world }: Context) => {
    const stored = world.resource<Stored>(state.key);
    const { current, next } = stored;
    if (!stored.entered) {
      stored.entered = true;
      world.runSchedule(onEnter(state, current));
    }
    if (current === next) return;
    world.runSchedule(onExit(state, current));
    for (const entity of world.query({ read: [during(state)], optional: [Disabled] }).entities()) {
      // One may have gone with its parent.
      if (world.tryGet(entity, during(state))?.value === current) world.despawn(entity);
    }
    stored.current = next;
    world.runSchedule(onEnter(state, next));
  });
}
