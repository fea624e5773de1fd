//! Gives each node of a tree its box, with taffy.
//!
//! Invariant: taffy starts afresh each time, so boxes depend on the elements and the screen's size, and on nothing
//! that was laid out before. They are not rounded; painting does that.

use oriel_core::math::{Vec2, vec2};
use taffy::{
    AlignContent, AlignItems, AvailableSpace, Dimension, FlexDirection, FlexWrap, LengthPercentage,
    LengthPercentageAuto, NodeId, Overflow, Point, Position, Size, Style, TaffyResult, TaffyTree, compute_leaf_layout,
};

use crate::{Align, Anchor, Flow, Justify, Ui, element::Element, rect::Rect, tree::Node};

struct Layout<'a> {
    nodes: &'a [Node],
    /// A text's context is its node's place.
    taffy: TaffyTree<usize>,
    /// For each node: its own, and its text's.
    ids: Vec<Option<(NodeId, Option<NodeId>)>>,
    /// What the screen has for the root.
    room: Vec2,
}

pub fn lay_out(nodes: &mut [Node], screen: Vec2, margin: f32) {
    let Some(root) = nodes.first().map(|root| &root.element) else { return };
    let margin = if root.fills() { 0.0 } else { margin };
    let room = (screen - 2.0 * margin).max(Vec2::ZERO);
    let mut layout = Layout { nodes, taffy: TaffyTree::new(), ids: vec![None; nodes.len()], room };
    let boxes = layout.solve().expect("taffy fails only for an id that it did not give");
    nodes.iter_mut().zip(boxes).for_each(|(node, boxes)| [node.local, node.words] = boxes);

    let root = &mut nodes[0];
    root.local = match root.element.follow {
        None => root.local.moved(Vec2::splat(margin)),
        Some(_) => root.local.moved(-root.local.at(root.element.ui.anchor.share().unwrap_or(vec2(0.5, 1.0)))),
    };
    for index in 0..nodes.len() {
        let node @ Node { element, children, .. } = &nodes[index];
        if element.scroll.is_some() {
            let ends = children.iter().map(|&child| nodes[child].local.max + nodes[child].element.ui.margin);
            let reach =
                ends.fold(node.words.max, Vec2::max) + element.padding(!children.is_empty()) - node.local.size();
            nodes[index].reach = Vec2::select(reach.cmpgt(Vec2::splat(0.5)), reach, Vec2::ZERO);
        }
    }
}

impl Anchor {
    /// How far across and down a box it is.
    fn share(self) -> Option<Vec2> {
        let place = (self as usize).checked_sub(1).filter(|_| self != Self::Fill)?;
        Some(vec2((place % 3) as f32, (place / 3) as f32) / 2.0)
    }
}

impl Layout<'_> {
    fn solve(&mut self) -> TaffyResult<Vec<[Rect; 2]>> {
        self.taffy.disable_rounding();
        let (root, size) = (self.add(0)?, pair(self.room, Dimension::length));
        let screen =
            self.taffy.new_with_children(Style { size, ..holder(self.nodes[0].element.ui.anchor) }, &[root])?;
        let nodes = self.nodes;
        self.taffy.compute_layout_with_measure(
            screen,
            pair(self.room, AvailableSpace::Definite),
            |input, _, text, style| {
                let measure = |known: Size<Option<f32>>, room: Size<AvailableSpace>| {
                    let room = known.width.map_or(room.width, AvailableSpace::Definite);
                    pair(text.map_or(Vec2::ZERO, |index| measure(&nodes[*index], room)), |side| side)
                };
                compute_leaf_layout(input, style, |_, _| 0.0, measure)
            },
        )?;
        let rect = |id: Option<NodeId>| {
            let Some(id) = id else { return Ok(Rect::default()) };
            self.taffy
                .layout(id)
                .map(|it| Rect::new(vec2(it.location.x, it.location.y), vec2(it.size.width, it.size.height)))
        };
        self.ids.iter().flatten().map(|&(own, text)| Ok([rect(Some(own))?, rect(text)?])).collect()
    }

    fn add(&mut self, index: usize) -> TaffyResult<NodeId> {
        let nodes = self.nodes;
        let node = &nodes[index];
        let mut text = None;
        if node.paragraph.is_some() {
            let is_row = node.element.ui.direction == Flow::Row;
            let style = Style {
                align_self: (!is_row).then_some(AlignItems::STRETCH),
                flex_grow: f32::from(is_row && node.children.is_empty()),
                flex_shrink: f32::from(is_row),
                ..Style::DEFAULT
            };
            text = Some(self.taffy.new_leaf_with_context(style, index)?);
        }
        let mut children = Vec::from_iter(text);
        for &child in &node.children {
            let (id, anchor) = (self.add(child)?, nodes[child].element.ui.anchor);
            children.push(if anchor == Anchor::Flow {
                id
            } else {
                let inset = sides(Vec2::ZERO, LengthPercentageAuto::length);
                self.taffy.new_with_children(Style { position: Position::Absolute, inset, ..holder(anchor) }, &[id])?
            });
        }
        let id = self.taffy.new_with_children(self.style(node), &children)?;
        self.ids[index] = Some((id, text));
        Ok(id)
    }

    fn style(&self, node: &Node) -> Style {
        let element @ Element { ui, .. } = &node.element;
        let parent = node.parent.map(|parent| &self.nodes[parent].element).filter(|_| ui.anchor == Anchor::Flow);
        // An anchored element is alone in a row.
        let along = usize::from(parent.is_some_and(|parent| parent.ui.direction == Flow::Column));
        let mut size = vec2(ui.width, ui.height);

        let picture = node.region().filter(|_| !element.is_sliced() && !element.fills());
        let picture = picture.filter(|_| node.children.is_empty() && node.paragraph.is_none()).map(Rect::size);
        if let Some(picture) = picture.filter(|_| size == Vec2::ZERO && ui.share == Vec2::ZERO) {
            size = picture;
        }
        let is_free = [0, 1].map(|axis| size[axis] == 0.0 && ui.share[axis] == 0.0);
        let usual = match element {
            Element { slider: Some(_), .. } => vec2(240.0, 36.0),
            Element { field: Some(_), .. } => vec2(280.0, 0.0),
            Element { bar: Some(_), .. } => vec2(120.0, 14.0),
            Element { button: true, text: Some(_), .. }
                if along == 1 && parent.is_some_and(|it| it.ui.width == 0.0) =>
            {
                vec2(240.0, 0.0)
            }
            _ => Vec2::ZERO,
        };
        let each = |side: &dyn Fn(usize) -> LengthPercentageAuto| Size { width: side(0), height: side(1) };
        let limit = |length: f32| {
            if length > 0.0 { LengthPercentageAuto::length(length) } else { LengthPercentageAuto::auto() }
        };
        let most = |axis: usize| match (ui.max_size[axis], self.room[axis] - 2.0 * ui.margin[axis]) {
            (own, _) if node.parent.is_some() || !is_free[axis] => own,
            (0.0, room) => room,
            (own, room) => own.min(room),
        };
        let least = |axis: usize| {
            let is_usual = is_free[axis] && ui.min_size[axis] == 0.0 && ui.max_size[axis] == 0.0;
            if is_usual { usual[axis] } else { ui.min_size[axis] }
        };
        let side = |axis: usize| match ui.share[axis] {
            _ if is_free[axis] => Dimension::auto(),
            0.0 => Dimension::length(size[axis]),
            share => Dimension::percent(share),
        };
        let gives_way = is_free[along] || ui.share[along] > 0.0 || element.scroll.is_some();
        let overflow = if element.clips() { Overflow::Hidden } else { Overflow::Visible };
        Style {
            position: Position::Relative,
            size: Size { width: side(0), height: side(1) },
            min_size: each(&|axis| limit(least(axis))),
            max_size: each(&|axis| limit(most(axis))),
            aspect_ratio: picture.filter(|_| is_free[0] != is_free[1]).map(|picture| picture.x / picture.y),
            align_self: (picture.is_some() && parent.is_some_and(|it| it.ui.align == Align::Auto))
                .then_some(AlignItems::CENTER),
            flex_grow: if element.fills() { 1.0 } else { ui.grow },
            flex_shrink: f32::from(
                gives_way && parent.is_none_or(|it| it.scroll.is_none()) && (along == 0 || least(1) == 0.0),
            ),
            margin: sides(ui.margin, LengthPercentageAuto::length),
            padding: sides(element.padding(!node.children.is_empty()), LengthPercentage::length),
            overflow: Point { x: overflow, y: overflow },
            ..flow(element)
        }
    }
}

/// How an element arranges its children.
fn flow(element: &Element) -> Style {
    let Ui { direction, wrap, gap, align, justify, .. } = element.ui;
    let is_row = direction == Flow::Row;
    Style {
        flex_direction: if is_row { FlexDirection::Row } else { FlexDirection::Column },
        flex_wrap: if wrap { FlexWrap::Wrap } else { FlexWrap::NoWrap },
        gap: pair(Vec2::splat(gap), LengthPercentage::length),
        align_content: AlignContent::START,
        align_items: match align {
            Align::Auto if is_row || element.centres() => AlignItems::SAFE_CENTER,
            Align::Auto | Align::Stretch => AlignItems::STRETCH,
            Align::Start => AlignItems::START,
            Align::Center => AlignItems::SAFE_CENTER,
            Align::End => AlignItems::SAFE_END,
        },
        justify_content: match justify {
            Justify::Auto if element.centres() || element.field.is_some() => AlignContent::SAFE_CENTER,
            Justify::Auto | Justify::Start => AlignContent::START,
            Justify::Center => AlignContent::SAFE_CENTER,
            Justify::End => AlignContent::SAFE_END,
            Justify::SpaceBetween => AlignContent::SPACE_BETWEEN,
            Justify::SpaceEvenly => AlignContent::SPACE_EVENLY,
        },
        ..Style::DEFAULT
    }
}

/// A row that puts its one child at an anchor.
fn holder(anchor: Anchor) -> Style {
    let [x, y] = (anchor.share().unwrap_or_default() * 2.0).to_array().map(|third| third as usize);
    let align = [AlignItems::START, AlignItems::CENTER, AlignItems::END][y];
    Style {
        position: Position::Relative,
        justify_content: [AlignContent::START, AlignContent::CENTER, AlignContent::END][x],
        align_items: if anchor == Anchor::Fill { AlignItems::STRETCH } else { align },
        ..Style::DEFAULT
    }
}

fn measure(node: &Node, room: AvailableSpace) -> Vec2 {
    let (Some(paragraph), Some(text)) = (&node.paragraph, &node.element.text) else { return Vec2::ZERO };
    if node.element.field.is_some() {
        return vec2(0.0, text.line_height) * text.size;
    }
    let lines = match room {
        AvailableSpace::MinContent if node.wraps() => paragraph.lines(0.0, false),
        AvailableSpace::Definite(width) if node.wraps() => paragraph.lines(width / text.size, true),
        _ => paragraph.lines(f32::INFINITY, false),
    };
    vec2(lines.iter().fold(0.0, |widest, line| line.width.max(widest)), lines.len() as f32 * text.line_height)
        * text.size
}

fn pair<T>(size: Vec2, of: impl Fn(f32) -> T) -> Size<T> {
    Size { width: of(size.x), height: of(size.y) }
}

fn sides<T>(room: Vec2, of: impl Fn(f32) -> T) -> taffy::Rect<T> {
    taffy::Rect { left: of(room.x), right: of(room.x), top: of(room.y), bottom: of(room.y) }
}
