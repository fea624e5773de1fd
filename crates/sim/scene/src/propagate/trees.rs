//! Propagates transforms through hierarchies.
//!
//! Invariant: the subtrees under the uppermost entities that moved do not overlap, and hang from nothing that moves.
//! So threads work them out side by side, only reading, and the results are then stored in one order.

use std::sync::{Mutex, PoisonError};

use oriel_ecs::{Changed, ChildOf, Children, Entity, Local, Or, Query, Removed, ResMut, With, Without};

use crate::{
    GlobalTransform, Transform,
    columns::{Columns, IDENTITY, compose, copied, product},
    motion::{Motion, Move},
    tree::Any,
};

/// With fewer entities than this known to be due, waking threads costs more than it saves.
const WORTH_SHARING: usize = 8192;
/// How many tasks' results wait to be stored at once.
const WAVE: usize = 32;

type MovedRoot = (Changed<Transform>, With<Children>, Without<ChildOf>);
type MovedChild = (Or<(Changed<Transform>, Changed<ChildOf>)>, With<ChildOf>);
type Nodes<'w> =
    Query<'w, (Option<&'static Transform>, Option<&'static Children>, Option<&'static mut GlobalTransform>, Any)>;
type Parents<'w> = Query<'w, (&'static ChildOf, Any)>;

/// Entities, each with its parent's matrix until it has been walked, and then with its own.
type Placed = Vec<(Entity, Columns)>;

#[derive(Default)]
pub struct Scratch {
    moved: Vec<Entity>,
    /// By entity index: whether it is in `moved`.
    marks: Vec<bool>,
    /// What a walk had come to when it grew wide enough to be shared.
    frontier: Vec<Entity>,
    tasks: [Mutex<Placed>; WAVE],
}

pub fn place_trees(
    (roots, children): (Query<Any, MovedRoot>, Query<Any, MovedChild>),
    (orphaned, unplaced): (Removed<ChildOf>, Removed<Transform>),
    parents: Parents,
    mut nodes: Nodes,
    mut motion: ResMut<Motion>,
    mut scratch: Local<Scratch>,
) {
    let Scratch { moved, marks, frontier, tasks } = &mut *scratch;
    let mut mark = |entity: Entity| {
        let index = entity.index() as usize;
        if marks.len() <= index {
            marks.resize(index + 1, false);
        }
        if !std::mem::replace(&mut marks[index], true) {
            moved.push(entity);
        }
    };
    roots.iter().for_each(|(entity, _)| mark(entity));
    children.iter().for_each(|(entity, _)| mark(entity));
    orphaned.chain(unplaced).filter(|&entity| nodes.contains(entity)).for_each(mark);
    if moved.is_empty() {
        return;
    }

    frontier.clear();
    let (mut due, mut among, mut each) = (&moved[..], &marks[..], WORTH_SHARING / 4);
    if moved.len() < WORTH_SHARING {
        let list = tasks[0].get_mut().unwrap_or_else(PoisonError::into_inner);
        let done = walk(due, among, (&parents, &nodes), list, WORTH_SHARING);
        store(&list[..done], &mut nodes, &mut motion);
        frontier.extend(list[done..].iter().map(|it| it.0));
        (due, among, each) = (frontier, &[], WORTH_SHARING / WAVE);
    }
    for wave in due.chunks(each * WAVE) {
        let count = wave.len().div_ceil(each);
        nodes.share(count, &|task| {
            let list = &mut tasks[task].lock().unwrap_or_else(PoisonError::into_inner);
            walk(&wave[task * each..wave.len().min((task + 1) * each)], among, (&parents, &nodes), list, usize::MAX);
        });
        for list in &mut tasks[..count] {
            store(list.get_mut().unwrap_or_else(PoisonError::into_inner), &mut nodes, &mut motion);
        }
    }
    moved.drain(..).for_each(|entity| marks[entity.index() as usize] = false);
}

/// Fills `list` with the subtrees of those of `due` that have no marked ancestor, breadth first. It stops once more
/// than `widest` wait, and says how many it has walked.
fn walk(
    due: &[Entity],
    marks: &[bool],
    (parents, nodes): (&Parents, &Nodes),
    list: &mut Placed,
    widest: usize,
) -> usize {
    list.clear();
    let parent = |entity: Entity| Some(parents.find(entity)?.0.0);
    // Where few moved, the work is mostly waiting for memory, so each row is asked for well before it is needed.
    let is_sparse = widest != usize::MAX;
    if is_sparse {
        due.iter().for_each(|&entity| parents.prefetch(entity));
    }
    'due: for &top in due {
        let first = parent(top);
        let mut above = first;
        while let (Some(ancestor), false) = (above, marks.is_empty()) {
            if matches!(marks.get(ancestor.index() as usize), Some(true)) {
                continue 'due;
            }
            above = parent(ancestor);
        }
        first.into_iter().chain([top]).for_each(|entity| nodes.prefetch(entity));
        list.push((top, IDENTITY));
    }
    for (top, above) in list.iter_mut() {
        // An entity with no transform of its own passes on its parent's.
        let mut ancestors = std::iter::successors(parent(*top), |&it| parent(it));
        *above = ancestors.find_map(|ancestor| Some(nodes.find(ancestor)?.2?.matrix)).unwrap_or(IDENTITY);
    }
    let mut done = 0;
    while done < list.len() && list.len() - done <= widest {
        if done + 8 < list.len() {
            nodes.prefetch(list[done + 8].0);
        }
        let (entity, matrix) = &mut list[done];
        done += 1;
        let Some((local, children, ..)) = nodes.find(*entity) else { continue };
        if let Some(local) = local {
            *matrix = product(matrix, &compose(local));
        }
        if let Some(children) = children {
            let matrix = *matrix;
            children.iter().for_each(|&child| list.push((child, matrix)));
        }
    }
    done
}

fn store(list: &[(Entity, Columns)], nodes: &mut Nodes, motion: &mut Motion) {
    for (entity, matrix) in list {
        let Some((_, _, Some(global), _)) = nodes.find_mut(*entity) else { continue };
        let global = global.into_inner();
        if motion.logging {
            motion.room(1)[0] = Move::new(*entity, &global.matrix, matrix);
        }
        global.matrix = copied(matrix);
    }
}
