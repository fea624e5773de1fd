//! What a tool can ask of a World's UI. Places are in pixels, as a shot and the pointer have them.
//!
//! Invariant: asking changes nothing that the game can see. A click is only worked out here, as the input that a
//! player would give.

use oriel_core::{
    Error, Result, Value, codes, json,
    math::{UVec2, Vec2, vec2},
};
use oriel_ecs::{Entity, World};
use oriel_input::{Input, InputEvent, Key};
use oriel_scene::{Hierarchy, lineage};
use oriel_shell::Window;

use crate::{
    Control, Ui, Work,
    reach::NOTCH,
    rect::Rect,
    screen::Screen,
    tree::{Node, Tree},
};

/// The most others that one element is said to overlap.
const MOST_OVERLAPS: usize = 4;
/// The most characters of a text that are given.
const MOST_WORDS: usize = 200;

fn look<T>(world: &mut World, pixels: UVec2, ask: impl FnOnce(&World, &mut Screen) -> Result<T>) -> Result<T> {
    Screen::with(world, pixels, |world, screen| {
        screen.follow_camera(world, pixels)?;
        ask(world, screen)
    })
}

/// How much a World's UI has done.
pub fn work(world: &mut World) -> Result<Work> {
    let pixels = world.resource::<Input>()?.viewport();
    look(world, pixels, |_, screen| Ok(screen.work))
}

/// Lends `take` each element that is shown, from back to front: all, or those under one.
pub fn tree<T>(
    world: &mut World,
    pixels: UVec2,
    (under, skip): (Option<Entity>, usize),
    take: impl FnOnce(&mut dyn Iterator<Item = (usize, Value)>) -> T,
) -> Result<T> {
    look(world, pixels, |world, screen| {
        let is_under = |node: &Node| under.is_none_or(|under| lineage(world, node.entity()).any(|it| it == under));
        let shown = screen.nodes().filter(|(tree, _, node)| tree.origin.is_some() && is_under(node));
        let mut items =
            shown.enumerate().skip(skip).map(|(at, (tree, index, _))| (at, describe(world, screen, tree, index)));
        Ok(take(&mut items))
    })
}

/// The part of the screen that a node draws on.
fn ink(tree: &Tree, node: &Node) -> Option<Rect> {
    let element = &node.element;
    let is_boxed =
        element.has_background() || element.image.is_some() || element.bar.is_some() || element.slider.is_some();
    let own = if is_boxed { Some(node.rect) } else { lettering(node) };
    Some(own?.meet(node.clip).moved(tree.origin?)).filter(|rect| !rect.is_empty())
}

fn lettering(node: &Node) -> Option<Rect> {
    node.lines().into_iter().map(|(_, rect)| rect).reduce(|a, b| Rect { min: a.min.min(b.min), max: a.max.max(b.max) })
}

fn describe(world: &World, screen: &Screen, tree: &Tree, index: usize) -> Value {
    let (node, origin) = (&tree.nodes[index], tree.origin.unwrap_or_default());
    let element = &node.element;
    let pixels = |rect: Rect| {
        let [min, max] = [rect.min, rect.max].map(|corner| (corner * screen.scale).round().as_ivec2());
        json!([min.x, min.y, max.x - min.x, max.y - min.y])
    };
    let kinds = [
        (element.field.is_some(), "textField"),
        (element.slider.is_some(), "slider"),
        (element.button, "button"),
        (element.control.is_some(), "control"),
        (element.scroll.is_some(), "scroll"),
        (element.bar.is_some(), "bar"),
        (element.image.is_some(), "image"),
        (element.text.is_some(), "text"),
        (element.panel.is_some(), "panel"),
    ];
    let kind = kinds.iter().find(|kind| kind.0).map_or("box", |kind| kind.1);
    let rect = node.rect.moved(origin);
    let mut item = json!({ "name": world.path(node.entity()), "kind": kind, "box": pixels(rect) });
    if let Some(text) = &element.text {
        item["text"] = text.value.chars().take(MOST_WORDS).collect::<String>().into();
        item["lines"] = node.lines().len().into();
    }
    if let Some(value) = element.slider.map(|slider| slider.value).or(element.bar.map(|bar| bar.value)) {
        item["value"] = oriel_core::schema::float_value(value);
    }
    if element.scroll.is_some() {
        item["scroll"] = json!({ "offset": node.scrolled().round().as_ivec2().to_array(), "most": node.reach.round().as_ivec2().to_array() });
    }

    let seen = node.seen().moved(origin).meet(Rect::new(Vec2::ZERO, screen.size));
    if !seen.holds(rect) && !rect.is_empty() {
        let cuts = |it: &&Node| it.element.clips() && !it.rect.holds(node.rect);
        item["clippedBy"] =
            tree.lineage(index).skip(1).find(cuts).map_or("screen".into(), |it| world.path(it.entity())).into();
        item["visible"] = if seen.is_empty() { Value::Null } else { pixels(seen) };
    }
    let flowing =
        node.children.iter().map(|&child| &tree.nodes[child]).filter(|it| it.element.ui.anchor == crate::Anchor::Flow);
    let mut content = flowing.map(|child| child.local.moved(node.rect.min)).chain(lettering(node));
    let control = element.control.unwrap_or_default();
    let flags = [
        ("overflows", element.scroll.is_none() && element.field.is_none() && content.any(|it| !node.rect.holds(it))),
        ("modal", element.ui.modal),
        ("disabled", !control.enabled),
        ("focused", control.active),
        ("hovered", control.hovered),
        ("pressed", control.pressed),
    ];
    flags.iter().filter(|flag| flag.1).for_each(|flag| item[flag.0] = true.into());

    if let Some(own) = ink(tree, node) {
        // To lie on one's own panel, or on a backdrop, is meant.
        let is_meant =
            |other: &Node| other.element.fills() || tree.lineage(index).any(|it| it.entity() == other.entity());
        let behind = screen.nodes().take_while(|(.., other)| other.entity() != node.entity());
        let under = behind.filter(|(tree, _, other)| {
            !is_meant(other) && ink(tree, other).is_some_and(|it| !it.meet(own).grown(-0.25).is_empty())
        });
        let names: Vec<_> = under.take(MOST_OVERLAPS).map(|(.., other)| world.path(other.entity())).collect();
        if !names.is_empty() {
            item["overlaps"] = names.into();
        }
    }
    item
}

/// The input with which a player would click a control: the wheel if it is scrolled out of sight, and then the mouse,
/// this far across it or else wherever it is not covered.
pub fn click(world: &mut World, pixels: UVec2, entity: Entity, across: Option<f32>) -> Result<Vec<InputEvent>> {
    look(world, pixels, |world, screen| {
        let refuse =
            |reason: &str| Error::from(codes::UiUnreachable { entity: world.path(entity), reason: reason.into() });
        let Some(control) =
            lineage(world, entity).find(|&it| world.has::<Control>(it)).filter(|_| world.has::<Ui>(entity))
        else {
            return Err(refuse("it is no `Button`, `Slider`, `TextField` or other `Control`"));
        };
        let Some((tree, index)) = screen.find(control).filter(|(tree, _)| tree.origin.is_some()) else {
            return Err(refuse("it is not shown"));
        };
        if !tree.nodes[index].element.is_enabled() {
            return Err(refuse("its `Control` is not enabled"));
        }
        if world.resource::<Window>().is_ok_and(Window::is_pointer_locked) {
            return Err(refuse("the pointer is locked"));
        }
        let (root, kept): (_, Vec<_>) =
            (tree.nodes[0].entity(), tree.nodes.iter().map(|node| node.element.scroll).collect());
        let mut events = scroll_to(screen, control);
        let aimed = aim(screen, control, across).map_err(|cover| match cover {
            Some(cover) => refuse(&format!("`{}` is in the way", world.path(cover))),
            None => refuse("it has no size, or is clipped or off the screen"),
        });
        if let Some(tree) = screen.trees.get_mut(&root) {
            tree.nodes.iter_mut().zip(kept).for_each(|(node, scroll)| node.element.scroll = scroll);
            tree.place(screen.size);
        }
        events.extend([
            InputEvent::Pointer(aimed? * screen.scale),
            InputEvent::Press(Key::MouseLeft),
            InputEvent::Release(Key::MouseLeft),
        ]);
        Ok(events)
    })
}

/// Points of a box, from its middle outwards.
fn samples(rect: Rect) -> impl Iterator<Item = Vec2> {
    const SHARES: [f32; 5] = [0.5, 0.25, 0.75, 0.02, 0.98];
    (0..25).map(move |at| rect.at(vec2(SHARES[at % 5], SHARES[at / 5]))).filter(move |_| !rect.is_empty())
}

/// The part of a box of a tree that is on the screen.
fn on_screen(screen: &Screen, tree: &Tree, rect: Rect) -> Rect {
    rect.moved(tree.origin.unwrap_or_default()).meet(Rect::new(Vec2::ZERO, screen.size))
}

/// Scrolls the screen's own copy of each element around a control, outermost first, and gives the input that does so.
fn scroll_to(screen: &mut Screen, control: Entity) -> Vec<InputEvent> {
    let scrollers = screen.find(control).into_iter().flat_map(|(tree, index)| tree.lineage(index).skip(1));
    let mut chain: Vec<_> = scrollers.filter(|node| node.element.scroll.is_some()).map(Node::entity).collect();
    chain.insert(0, control);
    let turns = chain.windows(2).rev().filter_map(|pair| {
        let ((tree, index), inner) = (screen.find(pair[1])?, screen.node(pair[0])?);
        let (node, root) = (&tree.nodes[index], tree.nodes[0].entity());
        let by = Some(node.scroll_to_show(inner.rect)).filter(|_| !node.rect.holds(inner.rect))?;
        let turns_it =
            |at: &Vec2| screen.hit(*at).and_then(|hit| hit.scroller(by)).is_some_and(|it| it.0.entity() == pair[1]);
        let (at, offset) = (samples(on_screen(screen, tree, node.seen())).find(turns_it)?, node.scrolled() + by);
        let tree = screen.trees.get_mut(&root)?;
        tree.nodes[index].element.scroll.as_mut()?.offset = offset;
        tree.place(screen.size);
        Some([InputEvent::Pointer(at * screen.scale), InputEvent::Wheel(by / NOTCH)])
    });
    turns.flatten().collect()
}

/// A point at which a click reaches a control. Fails with what is in the way.
fn aim(screen: &Screen, control: Entity, across: Option<f32>) -> Result<Vec2, Option<Entity>> {
    let (tree, index) = screen.find(control).ok_or(None)?;
    let node = &tree.nodes[index];
    let (seen, span) = (
        on_screen(screen, tree, node.seen()),
        if node.element.slider.is_some() { node.track() } else { node.rect.grown(-1.0) },
    );
    let x = across.map(|across| span.at(Vec2::splat(across)).x + tree.origin.unwrap_or_default().x);
    let points = || samples(seen).map(|at| vec2(x.unwrap_or(at.x), at.y)).filter(|at| seen.contains(*at));
    let reaches = |at: &Vec2| screen.hit(*at).and_then(|hit| hit.control()).is_some_and(|it| it.entity() == control);
    points().find(reaches).ok_or_else(|| Some(screen.hit(points().next()?)?.node().entity()))
}
