/** The parts of operations' replies that the page reads. `docs/commands.md` has them whole. */
import type { Vec3 } from './math.js';

export interface Failure {
  code: string;
  expected: string;
  hint: string;
  detail: Record<string, unknown>;
}

export interface List<Item> {
  items: Item[];
  next: string | number | null;
}

export interface Target {
  name: string;
  target: string;
  state: 'paused' | 'running' | 'failed' | 'stopped' | 'busy' | 'ended';
  tick?: number;
  /** Only one that answers has it. */
  hash?: string;
  size?: [number, number];
  version?: string | null;
  problem?: string | null;
}

export interface Workspace {
  name: string;
  scene: string;
  revision: number;
  targets: Target[];
  unsaved: string[];
  conflicts: string[];
  undo: string | null;
  redo: string | null;
  problems: Failure[];
}

export interface Observer {
  active: boolean;
  eye: Vec3;
  lookAt: Vec3;
  fov: number;
  height?: number;
  ui?: 'hidden';
}

export interface Origin {
  name: string | null;
  id: string;
  place: number;
  children: number;
  scene?: string;
  instances?: number;
  holder?: string | null;
}

export interface Entity {
  name: string;
  id: string;
  components: Record<string, Record<string, unknown>>;
}

export interface TreeItem {
  name: string | null;
  id: string;
  components: string[];
  children: number;
}

export type FieldType = string | { enum?: string[]; asset?: string };

export interface Field {
  name: string;
  type: FieldType;
  default: unknown;
  doc: string;
  unit: string;
  min: number | null;
  max: number | null;
  derived: boolean;
}

export interface Schema {
  name: string;
  doc: string;
  fields: Field[];
}

export interface Asset {
  path: string;
  kind: string | null;
  freshness?: string;
}

export interface LogItem {
  level: string;
  text: string;
  at: string | null;
  count: number;
}
