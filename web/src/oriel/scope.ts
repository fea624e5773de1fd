/** What a plugin adds things through. Invariant: it only asks; the engine adds all of it at once, or none. */
import { type Context, context } from './context.js';
import * as engine from './generated/functions.js';
import type { Terms } from './query.js';
import { serialise } from './serialise.js';
import * as services from './services.js';
import { driveState, type State } from './states.js';
import * as systems from './systems.js';
import * as types from './types.js';
import type { Entity } from './values.js';

type AnyComponent = types.AnyComponent;
type Hook = (entity: Entity, context: Context) => void;

/** Functions to call when the script stops, in the order added. */
export const cleanUps: ((context: Context) => void)[] = [];
const waiting: services.PluginNode[] = [];

function start(node: services.PluginNode): void {
  systems.finished(node.plugin.name, node.plugin.start(new Scope(node)));
  services.checkPromises(node);
  node.started = true;
}

/** Runs a script's plugin function, and then those that have been waiting for services. */
export function startScript(game: (scope: Scope) => void): void {
  start({ plugin: { name: game.name, start: game } });
  for (let first = waiting[0]; first; first = waiting[0]) {
    const ready = waiting.find((node) => !services.lacking(node));
    if (!ready) throw services.serviceMisuse(first, services.lacking(first) as services.Service, 'nothing provides it');
    waiting.splice(waiting.indexOf(ready), 1);
    start(ready);
  }
}

/** A plugin's way into the World. All that is added through it is undone when the script stops or is reloaded. */
export class Scope {
  /** For assets that the plugin finds or makes as it starts. */
  readonly assets: Context['assets'] = context.assets;
  /** Adds a system. A reload matches systems by schedule and name. */
  readonly system: systems.AddSystem = systems.systemAdder(engine.scope.system);
  readonly #node: services.PluginNode;

  /** @internal */
  constructor(node: services.PluginNode) {
    this.#node = node;
  }

  /** Orders or conditions every member of the set called `name` at once. */
  systemSet(schedule: systems.Schedule, name: string, order: systems.Order): void {
    systems.addSet(schedule, name, order);
  }

  /** Adds a named export of a `*.kernel.ts` module, to be run over spans of numbers on every thread. */
  kernel<R extends AnyComponent = never, W extends AnyComponent = never>(
    schedule: systems.Schedule,
    name: string,
    options: Omit<Terms<R, W>, 'optional'> & systems.Order,
    run: systems.Kernel<NoInfer<R>, NoInfer<W>>,
  ): void {
    systems.addKernel(schedule, name, options, run);
  }

  /** Gives a resource its first value. After a reload it keeps the one that it has. */
  resource<T>(resource: types.Resource<T>, fields: types.Given<T>): void {
    const layout = types.layoutOf(resource, 'resource');
    engine.scope.resource(layout.id, types.encodeFields(layout, fields));
  }

  /** Starts a game state as `initial`, which the next update enters. */
  state<Label extends string>(state: State<Label>, initial: NoInfer<Label>): void {
    engine.scope.resource(types.idOf(state, 'resource'), { current: initial, next: initial });
    driveState(state);
  }

  /** Spawns an entity once the script has started. A reload despawns it, and spawns another. */
  spawn(...bundle: types.Bundle[]): Entity {
    const entity = context.commands.spawn(bundle);
    engine.scope.own(entity);
    return entity;
  }

  /** Calls `hook` just after an entity gains this component. A hook reads, and queues commands. */
  onAdd(component: AnyComponent, hook: Hook): void {
    this.#hook(component, true, hook);
  }

  /** Calls `hook` just before an entity loses this component, or is despawned with it. */
  onRemove(component: AnyComponent, hook: Hook): void {
    this.#hook(component, false, hook);
  }

  /** Calls `cleanUp` when this version of the script stops. */
  onStop(cleanUp: (context: Context) => void): void {
    systems.checkFunction('onStop', cleanUp);
    cleanUps.push(cleanUp);
  }

  /** Adds an operation that tools can run between ticks. `run` gets every parameter, checked, and gives JSON. */
  operation<const F extends types.Fields = Record<never, types.Field>>(
    name: string,
    { doc, parameters }: { readonly doc: string; readonly parameters?: F },
    run: (parameters: types.ValuesOf<F>, context: Context) => unknown,
  ): void {
    systems.checkFunction('operation', run);
    const fields = types.describeFields(parameters ?? {});
    const callback = systems.addCallback(name, (json: string) =>
      serialise(systems.finished(name, run(types.reviveFields(fields, JSON.parse(json)), context))),
    );
    engine.scope.operation({ name, doc, fields }, callback);
  }

  /** Starts another plugin function. */
  plugin(plugin: (scope: Scope) => void): void {
    systems.checkFunction('plugin', plugin);
    this.add({ name: plugin.name, start: plugin });
  }

  /** Adds a plugin that needs or provides services. It starts once they are there, whatever the order of adding. */
  add(plugin: services.Plugin): void {
    const node = { plugin, parent: this.#node };
    if (services.lacking(node)) waiting.push(node);
    else start(node);
  }

  /** Offers a service that this plugin has in `provides`. */
  provide<T>(service: services.Service<T>, value: T): void {
    services.provide(this.#node, service, value);
  }

  /** A service that this plugin has in `needs`. */
  service<T>(service: services.Service<T>): T {
    return services.obtain(this.#node, service) as T;
  }

  #hook(component: AnyComponent, adding: boolean, hook: Hook): void {
    systems.checkFunction('a hook', hook);
    const callback = systems.addCallback('a hook', (entity: Entity) => hook(entity, context));
    engine.scope.hook(types.idOf(component), adding, callback);
  }
}
