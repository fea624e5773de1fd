/** The tree of one script's plugins. Invariant: each starts once, after the providers of all that it needs. */
import { failure } from './realm.js';
import type { Scope } from './scope.js';

/** A value that one plugin offers to others of the same script. */
export interface Service<T = unknown> {
  readonly name: string;
  /** Never there: it only carries a type. */
  readonly type?: T;
}

export function service<T>(name: string): Service<T> {
  return { name };
}

/** A plugin that needs or provides services. */
export interface Plugin {
  readonly name: string;
  readonly needs?: readonly Service[];
  readonly provides?: readonly Service[];
  /** Gives it and its children their own: they see none from outside, and theirs is not seen. */
  readonly isolates?: readonly Service[];
  start(scope: Scope): void;
}

export interface PluginNode {
  readonly plugin: Plugin;
  readonly parent?: PluginNode;
  started?: boolean;
}

const provided: { service: Service; realm: PluginNode | undefined; provider: PluginNode; value: unknown }[] = [];

/** The nearest plugin, from this one up, that isolates the service. */
function realmOf(node: PluginNode | undefined, service: Service): PluginNode | undefined {
  return !node || node.plugin.isolates?.includes(service) ? node : realmOf(node.parent, service);
}

function find(node: PluginNode, service: Service): (typeof provided)[number] | undefined {
  return provided.find((other) => other.service === service && other.realm === realmOf(node, service));
}

export function serviceMisuse({ plugin }: PluginNode, service: Service, reason: string): Error {
  return failure('service-misuse', { plugin: plugin.name, service: service.name, reason });
}

export function provide(node: PluginNode, service: Service, value: unknown): void {
  if (!node.plugin.provides?.includes(service)) {
    throw serviceMisuse(node, service, "it is not in the plugin's `provides`");
  }
  const provider = find(node, service)?.provider.plugin.name;
  if (provider !== undefined)
    throw failure('service-conflict', { plugin: node.plugin.name, service: service.name, provider });
  provided.push({ service, realm: realmOf(node, service), provider: node, value });
}

export function obtain(node: PluginNode, service: Service): unknown {
  if (node.plugin.needs?.includes(service)) return find(node, service)?.value;
  throw serviceMisuse(node, service, "it is not in the plugin's `needs`");
}

/** The first service that a plugin is waiting for. */
export function lacking(node: PluginNode): Service | undefined {
  return node.plugin.needs?.find((service) => !find(node, service)?.provider.started);
}

export function checkPromises(node: PluginNode): void {
  const broken = node.plugin.provides?.find((service) => find(node, service)?.provider !== node);
  if (broken) throw serviceMisuse(node, broken, 'it never called `provide`');
}
