//! How panels, images and widgets look.

use oriel_core::{
    Color,
    math::{Vec2, vec2},
};
use oriel_frame::ui::Quad;

use super::{
    atlas::Atlas,
    brush::{Brush, Drawing, Shape, lit},
    words,
};
use crate::{
    Anchor, Control, Image, ImageFit, UiTheme,
    rect::Rect,
    screen::Screen,
    tree::{KNOB, Node, Tree},
};

/// What a bar, a slider and a text field are sunk into.
const WELL: Color = Color::BLACK.with_alpha(0.45);
const HAIRLINE: Color = Color::WHITE.with_alpha(0.14);

pub fn paint(tree: &Tree, screen: &Screen, atlas: &mut Atlas) -> Drawing {
    let mut brush = Brush::new(screen.scale);
    if !tree.nodes.is_empty() {
        node(&mut brush, tree, 0, &screen.theme, atlas);
    }
    brush.drawing
}

/// Paints a node with all under it, and gives the place of the next.
fn node(brush: &mut Brush, tree: &Tree, index: usize, theme: &UiTheme, atlas: &mut Atlas) -> usize {
    let this = &tree.nodes[index];
    let control = this.element.control.filter(|control| control.enabled).unwrap_or_default();
    (brush.clip, brush.opacity) = ((this.clip, this.clip_radius), this.opacity);
    let radius = background(brush, this, control, theme);
    if let Some(bar) = this.element.bar {
        let edge = (this.rect.size().y / 7.0).min(2.0);
        let (full, color) = (this.rect.grown(-edge), bar.color);
        brush.shape(Shape::new(this.rect, Shape::ROUND, WELL.with_alpha(0.6)));
        // Cut, not squeezed, so that a low value keeps the round end.
        let part = Rect { max: full.at(vec2(bar.value.clamp(0.0, 1.0), 1.0)), ..full };
        brush.clip = (part.meet(this.clip), 0.0);
        brush.shape(Shape { fill: [lit(color, 0.2), lit(color, -0.2)], ..Shape::new(full, Shape::ROUND, color) });
        brush.clip = (this.clip, this.clip_radius);
    }
    match this.element.slider {
        Some(it) => slider(brush, this.track(), it.share(), control, theme),
        None if control.active && (this.element.is_styled() || !this.element.has_background()) => {
            brush.shape(
                Shape::new(this.rect.grown(5.0), radius + 5.0, Color::TRANSPARENT).with_border(3.0, theme.accent),
            );
        }
        None => {}
    }
    brush.clip = this.inner_clip();
    let is_backed = tree.lineage(index).any(|node| node.element.has_background());
    words::paint(brush, this, is_backed, theme, atlas);

    let next = this.children.iter().fold(index + 1, |next, _| node(brush, tree, next, theme, atlas));
    (brush.clip, brush.opacity) = (this.inner_clip(), this.opacity);
    for (thumb, _) in [0, 1].into_iter().filter_map(|axis| this.thumb(axis)) {
        brush.shape(Shape::new(thumb.grown(-4.0), Shape::ROUND, Color::WHITE.with_alpha(0.35)));
    }
    next
}

/// Gives the radius of its corners.
fn background(brush: &mut Brush, node: &Node, control: Control, theme: &UiTheme) -> f32 {
    let (element, rect) = (&node.element, node.rect);
    let light = match control {
        _ if element.field.is_some() || element.slider.is_some() => 0.0,
        Control { pressed: true, .. } => -0.3,
        Control { hovered: true, .. } => 0.3,
        _ => 0.0,
    };
    let mut radius = element.image.map_or(theme.radius, |image| image.radius);
    match element.panel {
        Some(panel) if element.fills() && node.parent.is_none() => brush.shape(Shape::new(rect, 0.0, panel.color)),
        Some(panel) => {
            radius = panel.radius;
            if panel.shadow > 0.0 && (node.parent.is_none() || element.ui.anchor != Anchor::Flow) {
                let spread = panel.shadow.min(rect.size().min_element() / 4.0);
                brush.shadow(rect, radius, spread, 0.4 * panel.color.a * panel.color.a);
            }
            brush
                .shape(Shape::new(rect, radius, lit(panel.color, light)).with_border(panel.border, panel.border_color));
        }
        None if element.is_sliced() => {}
        None if element.field.is_some() => {
            let (width, color) = if control.active { (2.0, lit(theme.accent, 0.3)) } else { (1.0, HAIRLINE) };
            brush.shape(Shape::new(rect, theme.radius, WELL).with_border(width, color));
        }
        None if element.button => {
            let color = lit(if control.active { theme.accent } else { theme.control }, light);
            let rim = if control.active { (2.0, Color::WHITE.with_alpha(0.55)) } else { (1.0, HAIRLINE) };
            brush.shadow(rect, theme.radius, 5.0, 0.3);
            brush.shape(Shape {
                fill: [lit(color, 0.14), lit(color, -0.14)],
                border: rim,
                ..Shape::new(rect, theme.radius, color)
            });
        }
        None => {}
    }
    if let Some(it) = element.image {
        // A texture cannot be made lighter by much, so one that can be clicked rests a little dark.
        let shade = if element.control.is_some() { (light - 0.3) * 0.6 } else { 0.0 };
        image(brush, node, Image { color: lit(it.color, shade), ..it });
    }
    radius
}

fn slider(brush: &mut Brush, track: Rect, share: f32, control: Control, theme: &UiTheme) {
    let (groove, middle) = (track.grown(4.0), track.at(vec2(share, 0.5)));
    brush.shape(Shape::new(groove, Shape::ROUND, theme.control).with_border(1.0, HAIRLINE));
    brush.shape(Shape::new(Rect { max: vec2(middle.x, groove.max.y), ..groove }, Shape::ROUND, theme.accent));
    let knob = Rect::around(middle, Vec2::splat(KNOB));
    if control.active || control.hovered || control.pressed {
        let glow = theme.accent.with_alpha(if control.active { 0.85 } else { 0.35 });
        brush.shape(Shape::new(knob.grown(5.0), Shape::ROUND, glow));
    }
    brush.shadow(knob, Shape::ROUND, 4.0, 0.35);
    brush.shape(Shape::new(knob, Shape::ROUND, Color::WHITE));
}

fn image(brush: &mut Brush, node: &Node, image: Image) {
    let (Some(region), Some(texels), rect) = (node.region(), node.texels, node.rect) else { return };
    let (color, kind) = (brush.bytes(image.color), if image.pixelated { Quad::TEXELS } else { Quad::IMAGE });
    let mut piece = |rect: Rect, part: Rect, radius: f32| {
        let source = Rect { min: part.min / texels, max: part.max / texels }.corners();
        let quad =
            Quad { source, colors: [color, color, [0; 4]], kind, radius: radius * brush.scale, ..Quad::default() };
        if !part.is_empty() && brush.add(brush.pixels(rect), quad) {
            brush.drawing.images.push((brush.drawing.quads.len() - 1, image.texture.guid()));
        }
    };
    if !node.element.is_sliced() {
        let ratios = rect.size() / region.size();
        let (rect, region) = match image.fit {
            ImageFit::Contain => (Rect::around(rect.centre(), region.size() * ratios.min_element()), region),
            ImageFit::Cover => (rect, Rect::around(region.centre(), rect.size() / ratios.max_element())),
            ImageFit::Stretch => (rect, region),
        };
        return piece(rect, region, image.radius);
    }
    let (before, after) = (vec2(image.slice.x, image.slice.y), vec2(image.slice.z, image.slice.w));
    // Where the edges do not fit they shrink alike, and corners keep their shape. A texel is left to stretch.
    let cuts = |whole: Rect, spare: f32| {
        let fit = ((whole.size() - spare) / (before + after).max(Vec2::splat(1e-6))).min_element().clamp(0.0, 1.0);
        [whole.min, whole.min + before * fit, whole.max - after * fit, whole.max]
    };
    let (to, from) = (cuts(rect, 0.0), cuts(region, 1.0));
    for (x, y) in (0..9).map(|cell| (cell % 3, cell / 3)) {
        let cell = |cuts: [Vec2; 4]| Rect { min: vec2(cuts[x].x, cuts[y].y), max: vec2(cuts[x + 1].x, cuts[y + 1].y) };
        piece(cell(to), cell(from), 0.0);
    }
}
