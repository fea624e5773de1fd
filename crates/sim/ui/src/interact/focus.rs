//! Which control has the focus, and the rest of what controls show.
//!
//! Invariant: one control at most is `active`, and it can be reached. One that cannot keeps its `focused`, and so gets
//! the focus back when it is shown again, or when the dialog over it goes.

use oriel_core::{Result, math::Vec2};
use oriel_ecs::{Disabled, Entity};
use oriel_shell::Window;

use super::Turn;
use crate::{Control, TextField, rect::Rect};

impl Turn<'_> {
    fn controls(&self) -> Vec<Entity> {
        self.world.id_of::<Control>().into_iter().flat_map(|id| self.world.holders(id)).collect()
    }

    pub(super) fn focusable(&self) -> Vec<Entity> {
        self.screen.focusable(&self.controls())
    }

    pub(super) fn focused(&self) -> Option<Entity> {
        let is_active = |&entity: &Entity| self.world.try_get::<Control>(entity).is_some_and(|control| control.active);
        self.controls().into_iter().find(is_active)
    }

    /// Brings the controls in line with the UI if that has changed, and with the pointers too if `always`.
    pub(super) fn settle(&mut self, always: bool) -> Result<()> {
        self.refresh()?;
        if !always && self.screen.settled == self.screen.version {
            return Ok(());
        }
        let changed = self.screen.trees.values().filter(|tree| tree.version > self.screen.settled);
        let scrolls = changed.flat_map(|tree| &tree.nodes).filter(|node| node.element.scroll.is_some());
        for (entity, offset) in scrolls.map(|node| (node.entity(), node.scrolled())).collect::<Vec<_>>() {
            self.scroll_to(entity, offset)?;
        }

        let (controls, focusable) = (self.controls(), self.focusable());
        let wanting = |active: bool| {
            let wants = |control: &Control| control.focused && control.active == active;
            focusable.iter().copied().rfind(|&entity| self.world.try_get(entity).is_some_and(wants))
        };
        let (claimed, kept, is_modal) = (wanting(false), wanting(true), self.screen.modal().is_some());
        self.hands.borrowed &= claimed.is_none() && !is_modal;
        self.focus(claimed.or(kept).or(focusable.first().copied().filter(|_| is_modal)))?;

        if !controls.is_empty() {
            self.place_labels()?;
            let hovered = self.mouse().and_then(|at| self.control_at(at));
            let pressed: Vec<_> = self.hands.grips.iter().filter_map(|grip| self.held_by(grip)).collect();
            for entity in controls {
                let now = (hovered == Some(entity), pressed.contains(&entity));
                self.change(entity, |control: &mut Control| (control.hovered, control.pressed) = now)?;
            }
        }
        let field = self.focused().filter(|&entity| self.world.has::<TextField>(entity));
        field.map_or(Ok(()), |field| self.show_caret(field))?;
        if std::mem::replace(&mut self.screen.typing, field.is_some()) != field.is_some() {
            self.world.resource_mut::<Window>().into_iter().for_each(|window| window.set_typing(field.is_some()));
        }
        self.refresh()?;
        self.screen.settled = self.screen.version;
        Ok(())
    }

    /// Moves the focus, and scrolls to where it goes.
    pub(super) fn focus(&mut self, to: Option<Entity>) -> Result<()> {
        let (from, focusable) = (self.focused(), self.focusable());
        self.hands.borrowed &= to.is_some();
        for entity in focusable {
            let has = Some(entity) == to;
            self.change(entity, |control: &mut Control| (control.focused, control.active) = (has, has))?;
        }
        if from == to {
            return Ok(());
        }
        if let Some(from) = from {
            // One that the game switched off gives the focus up for good.
            let is_shown = !self.world.has::<Disabled>(from) && self.screen.node(from).is_some();
            self.change(from, |control: &mut Control| {
                (control.active, control.focused) = (false, control.focused && (control.enabled || !is_shown));
            })?;
            self.change(from, |field: &mut TextField| field.draft.clear())?;
        }
        let Some((tree, index)) = to.and_then(|to| self.screen.find(to)) else { return self.refresh() };
        let (mut rect, mut moves) = (tree.nodes[index].rect, Vec::new());
        for node in tree.lineage(index).skip(1).filter(|node| node.element.scroll.is_some()) {
            let by = node.scroll_to_show(rect);
            moves.push((node.entity(), node.scrolled() + by));
            rect = rect.moved(-by);
        }
        moves.into_iter().try_for_each(|(entity, offset)| self.scroll_to(entity, offset))?;
        self.refresh()
    }

    /// In a menu, one thing is lit at a time, whether the mouse or the keys chose it.
    pub(super) fn focus_hovered(&mut self) -> Result<()> {
        let is_field = |entity: &Entity| self.world.has::<TextField>(*entity);
        if self.hands.borrowed || !self.hands.grips.is_empty() || self.focused().is_none_or(|it| is_field(&it)) {
            return Ok(());
        }
        let hovered = self.mouse().and_then(|at| self.control_at(at)).filter(|it| !is_field(it));
        // Scrolling to it would move it from under the mouse.
        let hovered =
            hovered.filter(|&it| self.screen.node(it).is_some_and(|node| node.clip.holds(node.rect.grown(5.0))));
        hovered.map_or(Ok(()), |hovered| self.focus(Some(hovered)))
    }

    /// The control that lies this way from another. Past the top or the bottom, it is at the other end.
    pub(super) fn neighbour(&self, from: Entity, way: Vec2) -> Option<Entity> {
        let rect = |entity: Entity| {
            let (tree, index) = self.screen.find(entity)?;
            Some(tree.nodes[index].rect).filter(|_| !tree.follows())
        };
        let (own, axis) = (rect(from)?, usize::from(way.y != 0.0));
        let score = |other: Rect| {
            let (apart, shared) = (other.centre() - own.centre(), other.meet(own).size());
            let aside = (-shared[1 - axis]).max(0.0) * 4.0 + apart[1 - axis].abs() * 0.01;
            // What overlaps it along the way is beside it.
            let is_clear = shared[axis] < own.size()[axis].min(other.size()[axis]) / 2.0;
            let ahead = apart.dot(way);
            (is_clear && (ahead > 0.0 || axis == 1)).then_some((ahead <= 0.0, ahead + aside))
        };
        let scored = self.focusable().into_iter().filter_map(|entity| Some((score(rect(entity)?)?, entity)));
        scored.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, entity)| entity)
    }
}
