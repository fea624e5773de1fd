//! Reads one tree of elements from a World, with the texts and images that they name.
//!
//! Invariant: an element that is hidden or faulty is left out with all its children, and each fault is reported once.

use std::sync::Arc;

use oriel_assets::{Cooked, Font, Payload, Texture, TextureShape, texels};
use oriel_core::{
    Error, Handle, Result, SortedMap, SortedSet, codes,
    lean::may_meet,
    math::{Vec2, vec2},
};
use oriel_ecs::{Children, Disabled, Entity, World};
use oriel_scene::{Assets, Hierarchy, Visibility};

use crate::{
    Text, UiTheme,
    element::{Element, Fault},
    text::{Fonts, Paragraph},
    tree::Node,
};

pub const MOST_DEPTH: usize = 32;
const MOST_ELEMENTS: usize = 16_384;

/// What has been reported, of which entity.
#[derive(Default)]
pub struct Reported(SortedSet<(Entity, &'static str)>);

impl Reported {
    pub fn once(&mut self, world: &mut World, entity: Entity, what: &'static str, error: impl FnOnce(String) -> Error) {
        if self.0.insert((entity, what)) {
            world.report(error(world.path(entity)));
        }
    }

    pub fn fault(&mut self, world: &mut World, entity: Entity, (component, wanted): Fault) {
        self.once(world, entity, wanted, |entity| {
            codes::InvalidComponent { entity, component: component.into(), wanted: wanted.into() }.into()
        });
    }
}

pub struct Gather<'a> {
    pub world: &'a mut World,
    pub theme: &'a UiTheme,
    pub reported: &'a mut Reported,
    /// The nodes of the trees that are being replaced, whose shaping may still hold.
    pub old: &'a mut SortedMap<Entity, Node>,
    pub nodes: Vec<Node>,
    /// Counts the texts that were shaped.
    pub shaped: &'a mut u64,
}

impl Gather<'_> {
    /// Adds an element and its children, and gives its place.
    pub fn add(&mut self, entity: Entity, parent: Option<usize>, depth: usize) -> Result<Option<usize>> {
        let is_hidden = self.world.has::<Disabled>(entity) || self.world.try_get(entity) == Some(&Visibility::HIDDEN);
        let Some(element) = Element::read(self.world, entity).filter(|_| !is_hidden) else { return Ok(None) };
        if self.nodes.len() == MOST_ELEMENTS {
            self.reported.fault(self.world, self.nodes[0].entity(), ("Ui", "at most 16,384 elements shown under it"));
            return Ok(None);
        }
        let misplaced =
            (parent.is_some() && element.follow.is_some()).then_some(("UiFollow", "no parent that has a `Ui`"));
        let too_deep = (depth > MOST_DEPTH).then_some(("Ui", "at most 32 elements above it"));
        if let Some(fault) = element.fault().or(misplaced).or(too_deep) {
            self.reported.fault(self.world, entity, fault);
            return Ok(None);
        }
        let (index, old, mut node) = (self.nodes.len(), self.old.remove(&entity), Node::new(element, parent));
        if const { may_meet(&["Text", "TextField"]) }
            && let Some((text, words)) = node.element.text.as_ref().zip(node.element.words())
        {
            let style = |text: &Text| (text.font, text.weight);
            let kept = old.as_ref().filter(|old| old.element.text.as_ref().map(style) == Some(style(text)));
            node.paragraph = match kept.and_then(|old| old.paragraph.clone()).filter(|old| old.text == words) {
                Some(kept) => Some(kept),
                None => Some(Arc::new(self.shape(entity, text, &words)?)),
            };
        }
        if let Some(texture) = node.element.image.map(|image| image.texture).filter(|texture| !texture.is_none()) {
            let kept = old.filter(|old| old.element.image.is_some_and(|image| image.texture == texture));
            node.texels = kept.and_then(|old| old.texels).or_else(|| size_of_texture(self.world, texture));
            if node.region().is_none() {
                let wanted = "a `texture` that exists and is flat, and a `region` inside it";
                self.reported.fault(self.world, entity, ("Image", wanted));
            }
        }
        self.nodes.push(node);

        let children = self.world.try_get::<Children>(entity).into_iter().flat_map(|children| children.iter());
        let order = |child: Entity| self.world.try_get::<crate::Ui>(child).map(|ui| ui.order);
        let children = children.enumerate().filter_map(|(place, &child)| Some(((order(child)?, place), child)));
        let mut added = SortedMap::new();
        for ((_, place), child) in SortedMap::from_iter(children) {
            added.extend(self.add(child, Some(index), depth + 1)?.map(|child| (place, child)));
        }
        self.nodes[index].children = added.into_values().collect();
        Ok(Some(index))
    }

    fn shape(&mut self, entity: Entity, text: &Text, words: &str) -> Result<Paragraph> {
        let (mut faces, mut is_waiting) = (Vec::new(), false);
        let named = [&text.font].into_iter().chain(&self.theme.fonts).filter(|font| !font.is_none());
        for &font in named.chain([&Font::builtin()]) {
            if Fonts::want(self.world, font)? {
                let face = self.world.resource_mut::<Fonts>()?.face(font, text.weight);
                is_waiting |= face.is_none();
                faces.extend(face);
            } else if font != Font::builtin() {
                self.reported.fault(
                    self.world,
                    entity,
                    ("Text", "a `font` that exists, as those of the `UiTheme` must"),
                );
            } else if faces.is_empty() && !is_waiting {
                self.reported.once(self.world, entity, Font::BUILTIN, |entity| {
                    Error::from(codes::AssetNotFound { asset: Font::BUILTIN.into() }).with_hint(format!(
                        "give `{entity}` a font, or use `Text` in one of the project's own scenes or source files, \
                         so that the built-in one is cooked"
                    ))
                });
            }
        }
        *self.shaped += 1;
        let paragraph = Paragraph::new(words, faces);
        // What a player types is no fault of the game's.
        if let Some(character) =
            paragraph.missing.filter(|_| !is_waiting && !self.world.has::<crate::TextField>(entity))
        {
            let character = format!("`{character}` (U+{:04X})", u32::from(character));
            self.reported.once(self.world, entity, "glyph", |entity| codes::GlyphMissing { entity, character }.into());
        }
        Ok(paragraph)
    }
}

/// The width and height of a flat texture, found without loading it.
fn size_of_texture(world: &World, texture: Handle<Texture>) -> Option<Vec2> {
    let registry = world.resource::<Assets>().ok()?.known();
    if let Some(facts) = registry.catalog().get(texture.guid()).map(|row| &row.facts) {
        let side = |name: &str| facts.get(name)?.as_u64().map(|side| side as f32);
        return Some(vec2(side("width")?, side("height")?)).filter(|_| texels::shape_in(facts) == TextureShape::Flat);
    }
    let Payload::Inline(bytes) = registry.describe(texture.guid()).ok()?.payload else { return None };
    let made = Texture::decode(&bytes, "").ok().filter(|made| made.shape == TextureShape::Flat)?;
    Some(vec2(made.width as f32, made.height as f32))
}
