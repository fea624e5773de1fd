//! What a pointer or the focus can reach.
//!
//! Invariant: what is drawn in front is met first, and nothing that is drawn before a modal element can be reached.

use oriel_core::{SortedMap, math::Vec2};
use oriel_ecs::Entity;

use crate::{
    screen::Screen,
    tree::{Node, Tree},
};

/// Units that one notch of the wheel scrolls by.
pub const NOTCH: f32 = 60.0;

/// What stops a pointer.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    tree: &'a Tree,
    index: usize,
    /// In the tree's own space.
    pub point: Vec2,
}

/// A place in the order of drawing.
type Depth = (Option<(i32, bool, bool, u32)>, usize);

impl<'a> Hit<'a> {
    pub fn node(self) -> &'a Node {
        &self.tree.nodes[self.index]
    }

    /// The node that was hit, then its ancestors as far as a modal one. None if the pointer is beside a modal one.
    pub fn lineage(self) -> impl Iterator<Item = &'a Node> {
        let mut is_open = self.node().seen().contains(self.point);
        self.tree.lineage(self.index).take_while(move |node| std::mem::replace(&mut is_open, !node.element.ui.modal))
    }

    pub fn control(self) -> Option<&'a Node> {
        self.lineage().find(|node| node.element.control.is_some()).filter(|node| node.element.is_enabled())
    }

    /// The innermost that can scroll this way, and how far it would.
    pub fn scroller(self, by: Vec2) -> Option<(&'a Node, Vec2)> {
        self.lineage().find_map(|node| {
            // Most wheels turn only one way.
            let by = if node.reach.y == 0.0 && by.x == 0.0 { Vec2::new(by.y, 0.0) } else { by };
            Some((node, (node.scrolled() + by).clamp(Vec2::ZERO, node.reach) - node.scrolled()))
                .filter(|it| it.1 != Vec2::ZERO)
        })
    }
}

impl Screen {
    /// `point` is in units.
    pub fn hit(&self, point: Vec2) -> Option<Hit<'_>> {
        self.nodes().rev().find_map(|(tree, index, node)| {
            let (element, point) = (&node.element, point - tree.origin?);
            // Labels pass clicks on to what they stand for.
            let is_solid =
                element.control.is_some() || element.scroll.is_some() || (element.is_styled() && !tree.follows());
            (element.ui.modal || (is_solid && node.seen().contains(point))).then_some(Hit { tree, index, point })
        })
    }

    /// Of the frontmost modal element.
    pub fn modal(&self) -> Option<Depth> {
        self.stack.iter().rev().map(|root| &self.trees[root]).find_map(|tree| Some((tree.rank(), tree.modal?)))
    }

    /// Those of these controls that can have the focus, from back to front.
    pub fn focusable(&self, controls: &[Entity]) -> Vec<Entity> {
        let modal = self.modal();
        let placed = controls.iter().filter_map(|&entity| {
            let (tree, index) = self.find(entity)?;
            let depth = (tree.rank(), index);
            (tree.nodes[index].element.is_enabled() && Some(depth) >= modal).then_some((depth, entity))
        });
        SortedMap::from_iter(placed).into_values().collect()
    }
}
