/**
 * The rows of the entity tree.
 *
 * Invariant: only rows that are in sight are asked for, so its cost does not follow the World's size.
 */
import type { List, Origin, TreeItem } from './replies.js';
import { askShown } from './state.js';

const MOST_KEPT = 2000;

/** The roots, or the children of an entity that is unfolded. */
export class Branch {
  /** Its entity's, among that one's siblings. */
  place = 0;
  count = 0;
  /** What is known of its rows, by place, each with the mark at which that was so. */
  readonly known = new Map<number, TreeItem & { mark: string }>();
  readonly unfolded = new Map<string, Branch>();
  readonly id: string | undefined;

  constructor(id?: string) {
    this.id = id;
  }

  get size(): number {
    return [...this.unfolded.values()].reduce((sum, inner) => sum + inner.size, this.count);
  }

  /** The row so many from its first, counting those of its unfolded entities. */
  row(index: number, depth = 0): Row {
    let place = index;
    for (const inner of [...this.unfolded.values()].sort((a, b) => a.place - b.place)) {
      if (place <= inner.place) break;
      if (place <= inner.place + inner.size) return inner.row(place - inner.place - 1, depth + 1);
      place -= inner.size;
    }
    return { branch: this, place, depth, item: this.known.get(place) };
  }

  unfold(id: string, place: number, count: number): Branch {
    const inner = Object.assign(this.unfolded.get(id) ?? new Branch(id), { place, count });
    this.unfolded.set(id, inner);
    return inner;
  }

  /** Unfolds an entity's ancestors, and gives its row's index. */
  reveal(line: Origin[]): number {
    const { id, place, children } = line.at(-1) as Origin;
    const above = [...this.unfolded.values()].filter((inner) => inner.place < place);
    const index = above.reduce((sum, inner) => sum + inner.size, place);
    return line.length > 1 ? index + 1 + this.unfold(id, place, children).reveal(line.slice(0, -1)) : index;
  }

  /** Asks for a page of its rows. */
  async load(from: number, mark: string): Promise<void> {
    const which = this.id ? { name: this.id, depth: 1, skip: from + 1 } : { depth: 0, skip: from };
    const { items, next, roots } = await askShown<List<TreeItem> & { roots: number }>('tree', which);
    if (!this.id) this.count = roots;
    else if (next === null) this.count = from + items.length;
    if (this.known.size > MOST_KEPT) this.known.clear();
    for (const [at, item] of items.entries()) {
      this.known.set(from + at, { ...item, mark });
      if (this.unfolded.has(item.id)) this.unfold(item.id, from + at, item.children);
    }
    for (const [id, { place }] of this.unfolded) {
      if (place >= this.count || (items[place - from]?.id ?? id) !== id) this.unfolded.delete(id);
    }
  }
}

export interface Row {
  branch: Branch;
  place: number;
  depth: number;
  item: (TreeItem & { mark: string }) | undefined;
}
