//! One element of the screen with all that is shown under it, laid out.
//!
//! Invariant: nodes are in the order of drawing, so a parent comes before its children.

use std::sync::Arc;

use oriel_core::math::{Vec2, vec2};
use oriel_ecs::Entity;

use crate::{
    TextAlign,
    element::Element,
    rect::Rect,
    text::{Line, Paragraph},
};

/// The width of a slider's knob, and of the strip in which a scroll bar can be taken.
pub const KNOB: f32 = 24.0;
pub const SCROLL_BAR: f32 = 14.0;

#[derive(Default)]
pub struct Tree {
    /// Empty while its root is hidden or faulty.
    pub nodes: Vec<Node>,
    /// Whether its root's ancestors showed it.
    pub shown: bool,
    /// The place of its last modal node.
    pub modal: Option<usize>,
    /// The screen's version when it last changed.
    pub version: u64,
    /// Where its nodes' boxes start from. None while what it follows is out of sight.
    pub origin: Option<Vec2>,
    /// From the camera to what it follows.
    pub distance: f32,
}

pub struct Node {
    pub element: Element,
    pub parent: Option<usize>,
    /// In the order of layout.
    pub children: Vec<usize>,
    pub paragraph: Option<Arc<Paragraph>>,
    /// Of its image's texture, in texels.
    pub texels: Option<Vec2>,
    /// Its box in its parent's, and that of its text in its own.
    pub local: Rect,
    pub words: Rect,
    /// How far its content can be scrolled.
    pub reach: Vec2,
    pub rect: Rect,
    pub clip: Rect,
    pub clip_radius: f32,
    pub opacity: f32,
}

impl Tree {
    pub fn follows(&self) -> bool {
        self.nodes.first().is_some_and(|root| root.element.follow.is_some())
    }

    /// A node, then its ancestors.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(&self.nodes[index]), |node| node.parent.map(|parent| &self.nodes[parent]))
    }

    /// Trees are drawn in this order.
    pub fn rank(&self) -> Option<(i32, bool, bool, u32)> {
        let root = &self.nodes.first()?.element;
        Some((root.ui.order, self.modal.is_some(), !self.follows(), root.entity.index()))
    }

    /// Works out what follows from layout, offsets and scrolling.
    pub fn place(&mut self, screen: Vec2) {
        let outer = if self.follows() { Rect::ALL } else { Rect::new(Vec2::ZERO, screen) };
        for index in 0..self.nodes.len() {
            let (corner, (clip, clip_radius), opacity) = match self.nodes[index].parent.map(|at| &self.nodes[at]) {
                None => (Vec2::ZERO, (outer, 0.0), 1.0),
                Some(parent) => (parent.rect.min - parent.scrolled(), parent.inner_clip(), parent.opacity),
            };
            let node = &mut self.nodes[index];
            let Element { ui, control, .. } = &node.element;
            let dimming = if control.is_some_and(|control| !control.enabled) { 0.4 } else { 1.0 };
            node.rect = node.local.moved(corner + ui.offset);
            (node.clip, node.clip_radius, node.opacity) =
                (clip, clip_radius, opacity * ui.opacity.clamp(0.0, 1.0) * dimming);
        }
    }
}

impl Node {
    pub fn new(element: Element, parent: Option<usize>) -> Self {
        let (children, paragraph, texels, local, words, reach, rect, clip) = Default::default();
        Self {
            element,
            parent,
            children,
            paragraph,
            texels,
            local,
            words,
            reach,
            rect,
            clip,
            clip_radius: 0.0,
            opacity: 1.0,
        }
    }

    pub fn entity(&self) -> Entity {
        self.element.entity
    }

    /// The part of its box that is not clipped.
    pub fn seen(&self) -> Rect {
        self.rect.meet(self.clip)
    }

    /// What clips its content, and that box's corners.
    pub fn inner_clip(&self) -> (Rect, f32) {
        match self.element.clips() {
            true => (self.seen(), self.element.panel.map_or(0.0, |panel| panel.radius)),
            false => (self.clip, self.clip_radius),
        }
    }

    pub fn scrolled(&self) -> Vec2 {
        self.element.scroll.map_or(Vec2::ZERO, |scroll| scroll.offset.clamp(Vec2::ZERO, self.reach))
    }

    /// How much further it must scroll to show a box.
    pub fn scroll_to_show(&self, rect: Rect) -> Vec2 {
        let wanted = rect.grown(6.0);
        let by = (wanted.max - self.rect.max).max(Vec2::ZERO).min(wanted.min - self.rect.min);
        (self.scrolled() + by).clamp(Vec2::ZERO, self.reach) - self.scrolled()
    }

    /// Along one axis: the strip that holds its scroll bar's thumb, and how far that can travel.
    pub fn thumb(&self, axis: usize) -> Option<(Rect, f32)> {
        let (side, reach) = (self.rect.size()[axis], self.reach[axis]);
        let track = side - SCROLL_BAR;
        let length = (track * side / (side + reach)).max(KNOB);
        let travel = Some(track - length).filter(|&travel| reach > 0.0 && travel > 0.0)?;
        let (mut corner, mut size) = (self.rect.max - SCROLL_BAR, Vec2::splat(SCROLL_BAR));
        corner[axis] = self.rect.min[axis] + SCROLL_BAR / 2.0 + travel * self.scrolled()[axis] / reach;
        size[axis] = length;
        Some((Rect::new(corner, size), travel))
    }

    /// The line along which the middle of a slider's knob moves.
    pub fn track(&self) -> Rect {
        Rect::around(self.rect.centre(), vec2((self.rect.size().x - KNOB).max(1.0), 0.0))
    }

    /// The x, y, width and height of what its image shows, in texels.
    pub fn region(&self) -> Option<Rect> {
        let (region, whole) = (self.element.image?.region, Rect::new(Vec2::ZERO, self.texels?));
        let part = Rect::new(vec2(region.x, region.y), vec2(region.z, region.w));
        Some(if part.is_empty() { whole } else { part.meet(whole) }).filter(|part| !part.is_empty())
    }

    pub fn wraps(&self) -> bool {
        self.element.field.is_none() && self.element.text.as_ref().is_some_and(|text| text.wrap)
    }

    /// The box that its text is set in.
    pub fn text_box(&self) -> Rect {
        self.words.moved(self.rect.min - self.scrolled())
    }

    /// The lines of its text, each with its box.
    pub fn lines(&self) -> Vec<(Line, Rect)> {
        let (Some(paragraph), Some(text), area) = (&self.paragraph, &self.element.text, self.text_box()) else {
            return Vec::new();
        };
        let (width, height) = (area.size().x, text.size * text.line_height);
        let lines = paragraph.lines(if self.wraps() { width / text.size } else { f32::INFINITY }, true);
        let boxed = lines.into_iter().enumerate().map(|(row, line)| {
            let share = match text.align {
                TextAlign::Auto if self.element.centres() => 0.5,
                TextAlign::Auto if line.from_right => 1.0,
                TextAlign::Auto | TextAlign::Left => 0.0,
                TextAlign::Center => 0.5,
                TextAlign::Right => 1.0,
            };
            let size = vec2(line.width * text.size, height);
            let left = match &self.element.field {
                Some(field) if size.x > width => -field.shift.max(0.0).min(size.x - width),
                _ => (width - size.x) * share,
            };
            (line, Rect::new(area.min + vec2(left, height * row as f32), size))
        });
        boxed.collect()
    }
}
