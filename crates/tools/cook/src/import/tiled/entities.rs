//! A map as a scene: an entity for each layer and each object.
//!
//! Invariant: a cell is a metre wide, and the map's top left corner is at the scene's origin.

use oriel_assets::{
    Atlas, Chunk, Grid, LayerContent, MapLayer, MapObject, ObjectShape, Scene, SceneComponent, SceneEntity,
    TileCollision, Tilemap, Tileset,
};
use oriel_core::{
    Color, Guid, Result, Value, json,
    math::{IVec2, Quat, Vec2, ivec2, vec2},
};

use super::{
    FORMAT,
    frames::{Sizes, outline, says},
};
use crate::import::{keys::Keys, tilemap::Cells, unsupported};

/// Keeps objects that are drawn in the order of their list apart, in metres.
const DEPTH_STEP: f32 = 1e-5;

/// All that a map's entities are made from.
pub struct Stage<'a> {
    pub map: &'a Tilemap,
    pub sets: &'a [(u32, Tileset)],
    pub sizes: &'a Sizes,
    pub atlas: (Guid, &'a Atlas),
}

/// A layer, with what its groups add to it.
#[derive(Clone, Copy)]
struct Style {
    entity: u32,
    order: i64,
    tint: Color,
    parallax: Vec2,
    /// In pixels, from the map's corner.
    offset: Vec2,
}

impl Stage<'_> {
    pub fn scene(&self) -> Result<Scene> {
        let (mut scene, mut styles, mut keys) = (Scene::default(), Vec::<Style>::new(), Keys::default());
        scene.dependencies.push(self.atlas.0);
        for (nth, layer) in self.map.layers.iter().enumerate() {
            let order = layer.tags.properties.get("layer").and_then(Value::as_i64).unwrap_or(nth as i64);
            let MapLayer { tint, parallax, offset, .. } = *layer;
            let mut style = Style { entity: scene.entities.len() as u32, order, tint, parallax, offset };
            let group = layer.group.map(|group| styles[group as usize]);
            if let Some(Style { tint: Color { r, g, b, a }, parallax, offset, .. }) = group {
                style.tint = Color { r: r * tint.r, g: g * tint.g, b: b * tint.b, a: a * tint.a };
                (style.parallax, style.offset) = (style.parallax * parallax, style.offset + offset);
            }
            styles.push(style);
            let name = if layer.tags.name.is_empty() { "layer" } else { &layer.tags.name };
            let mut entity = named(keys.next(name), group.map(|group| group.entity), layer.visible);
            let corner = if matches!(layer.content, LayerContent::Tiles(_)) { self.first_cell() } else { Vec2::ZERO };
            add(&mut entity, "Transform", json!({ "position": self.metres(offset + corner).extend(0.0) }));
            let mut objects = Vec::new();
            match &layer.content {
                LayerContent::Tiles(chunks) => {
                    self.tiles(&mut entity, layer, chunks, style)?;
                    self.parallax(&mut entity, style, (corner, 0.0), [false; 2]);
                }
                LayerContent::Image(image, repeat) if !image.is_none() => {
                    let size = self.sizes[&image.guid()] / self.atlas.1.pixels_per_unit;
                    let mut fields = json!({ "texture": image.guid().to_string(), "size": size, "anchor": [0.0, 1.0] });
                    fields["pixelated"] = true.into();
                    add(&mut entity, "Sprite", styled(fields, style));
                    self.parallax(&mut entity, style, (Vec2::ZERO, 0.0), *repeat);
                    scene.dependencies.push(image.guid());
                }
                LayerContent::Objects(all) => {
                    objects.extend(all.iter().enumerate().map(|it| self.object(it, layer, style, &mut keys)));
                }
                _ => {}
            }
            scene.entities.extend([entity].into_iter().chain(objects));
        }
        Ok(scene)
    }

    fn metres(&self, pixels: Vec2) -> Vec2 {
        vec2(pixels.x, 0.0 - pixels.y) / self.atlas.1.pixels_per_unit
    }

    /// Where cells count from, in pixels.
    fn first_cell(&self) -> Vec2 {
        let Tilemap { grid, size, tile_size, .. } = *self.map;
        if grid == Grid::Isometric { vec2(size.y as f32 * tile_size.x as f32 / 2.0, 0.0) } else { Vec2::ZERO }
    }

    /// From the lengths that objects have to pixels. In an isometric map those run along its diamonds.
    fn projected(&self, point: Vec2) -> Vec2 {
        let cell = self.map.tile_size.as_vec2();
        if self.map.grid == Grid::Isometric {
            vec2((point.x - point.y) * cell.x / cell.y, point.x + point.y) / 2.0
        } else {
            point
        }
    }

    fn tiles(&self, entity: &mut SceneEntity, layer: &MapLayer, chunks: &[Chunk], style: Style) -> Result<()> {
        let (mut cells, mut collides, (guid, atlas)) = (Cells::default(), false, self.atlas);
        let is_hexagonal = matches!(self.map.grid, Grid::Staggered { side: 1.., .. });
        for chunk in chunks {
            for (at, &value) in (0..).zip(&chunk.cells).filter(|it| it.1 & !Tilemap::FLIPS != 0) {
                if is_hexagonal && value & 0x3000_0000 != 0 {
                    return Err(unsupported(FORMAT, "a hexagonal tile that is turned by 60 or 120 degrees"));
                }
                let within = ivec2(at % chunk.size.x as i32, at / chunk.size.x as i32);
                cells.set(IVec2::saturating_add(chunk.origin, within), value & !0x1000_0000)?;
                let frame = atlas.frames.get((value & !Tilemap::FLIPS) as usize - 1);
                collides |= frame.is_some_and(|frame| frame.collision != TileCollision::None);
            }
        }
        let (mut fields, mut size) = (styled(cells.fields(), style), self.map.tile_size);
        match self.map.grid {
            Grid::Isometric => fields["grid"] = "isometric".into(),
            Grid::Staggered { columns, even, side } => {
                fields["grid"] = if columns { "staggeredColumns" } else { "staggeredRows" }.into();
                (fields["even"], fields["side"]) = (even.into(), (side as f32 / atlas.pixels_per_unit).into());
                // Tiled makes these even.
                size = size.map(|side| (side & !1).max(2));
            }
            _ => fields["reversed"] = json!(self.map.reversed),
        }
        (fields["atlas"], fields["cellSize"]) =
            (guid.to_string().into(), json!(size.as_vec2() / atlas.pixels_per_unit));
        add(entity, "TileLayer", fields);
        let rule = [("solid", "all"), ("oneWay", "oneWay")].into_iter().find(|rule| says(&layer.tags, rule.0));
        let is_refused = layer.tags.properties.get("solid").is_some_and(|value| *value == false);
        if let Some(tiles) = rule.map(|rule| rule.1).or((collides && !is_refused).then_some("atlas")) {
            add(entity, "TileCollider", json!({ "tiles": tiles, "sensor": says(&layer.tags, "sensor") }));
        }
        Ok(())
    }

    /// The entity is at `place` in its layer, in pixels, and is turned clockwise by `turn`.
    fn parallax(&self, entity: &mut SceneEntity, style: Style, (place, turn): (Vec2, f32), repeat: [bool; 2]) {
        if style.parallax != Vec2::ONE || repeat != [false; 2] {
            let origin = Vec2::from_angle(turn).rotate(self.metres(self.map.parallax_origin - style.offset - place));
            add(entity, "Parallax", json!({ "factor": style.parallax, "origin": origin, "repeat": repeat }));
        }
    }

    fn object(
        &self,
        (nth, object): (usize, &MapObject),
        layer: &MapLayer,
        style: Style,
        keys: &mut Keys,
    ) -> SceneEntity {
        let (guid, atlas) = self.atlas;
        let (place, turn) = (self.projected(object.position) + self.first_cell(), object.rotation_degrees.to_radians());
        let cell = if let ObjectShape::Tile(cell) = object.shape { cell } else { 0 };
        let number = (cell & !Tilemap::FLIPS).wrapping_sub(1);
        let (frame, mut tags) = (atlas.frames.get(number as usize), object.tags.clone());
        if let Some(frame) = frame {
            tags.properties = frame.properties.clone().into_iter().chain(tags.properties).collect();
            tags.class = if tags.class.is_empty() { frame.class.clone() } else { tags.class };
        }
        let name = [tags.name.as_str(), &tags.class, "object"].into_iter().find(|name| !name.is_empty());
        let mut entity = named(keys.next(name.unwrap_or_default()), Some(style.entity), object.visible);
        let depth = if layer.in_listed_order { nth as f32 * DEPTH_STEP } else { 0.0 };
        let rotation = Quat::from_rotation_z(0.0 - turn);
        add(&mut entity, "Transform", json!({ "position": self.metres(place).extend(depth), "rotation": rotation }));

        let mut size = object.size;
        let mut points = Vec::from_iter(outline(object).into_iter().map(|point| self.metres(self.projected(point))));
        if let Some(frame) = frame.filter(|frame| !frame.texture.is_none()) {
            let natural = vec2(frame.region.z, frame.region.w);
            size = if size.min_element() > 0.0 { size } else { natural };
            let own = self.sets.iter().rfind(|set| set.0 <= number + 1).and_then(|set| set.1.anchor);
            let usual = vec2(if self.map.grid == Grid::Isometric { 0.5 } else { 0.0 }, 0.0);
            let (anchor, size) =
                (own.unwrap_or(usual) - frame.offset * vec2(1.0, -1.0) / natural, size / atlas.pixels_per_unit);
            points = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(|corner| (corner - anchor) * size).into();
            // Tiled flips a tile within its box, and a sprite is flipped about its anchor.
            let [flip_x, flip_y, flip_diagonal] = [31, 30, 29].map(|bit| cell >> bit & 1 == 1);
            let anchor =
                vec2(if flip_x { 1.0 - anchor.x } else { anchor.x }, if flip_y { 1.0 - anchor.y } else { anchor.y });
            let fields = json!({
                "atlas": guid.to_string(), "frame": number, "size": size, "anchor": anchor,
                "flipX": flip_x, "flipY": flip_y, "flipDiagonal": flip_diagonal,
                "ySort": !layer.in_listed_order,
            });
            add(&mut entity, "Sprite", styled(fields, style));
            self.parallax(&mut entity, style, (place, turn), [false; 2]);
            if let Some(clip) = frame.clip {
                add(&mut entity, "SpriteAnimation", json!({ "clip": atlas.clips[clip as usize].name }));
            }
        }
        let shape = match &object.shape {
            ObjectShape::Ellipse => "ellipse",
            ObjectShape::Point => "point",
            ObjectShape::Polygon(_) => "polygon",
            ObjectShape::Polyline(_) => "polyline",
            ObjectShape::Tile(_) => "tile",
            ObjectShape::Text(text) => {
                tags.properties.extend(text.get_key_value("text").map(|(key, words)| (key.clone(), words.clone())));
                "text"
            }
            _ => "rectangle",
        };
        let [solid, one_way, sensor] = ["solid", "oneWay", "sensor"].map(|it| says(&tags, it) || says(&layer.tags, it));
        if (solid || one_way || sensor) && points.len() > 1 {
            // A polygon may be concave, so it is a line that closes.
            let ring = Vec::from_iter(points.iter().chain(points.first().filter(|_| shape == "polygon")));
            let form = if shape.starts_with("poly") { "mesh" } else { "hull" };
            add(
                &mut entity,
                "Collider2d",
                json!({ "shape": form, "points": ring, "oneWay": one_way, "sensor": sensor }),
            );
        }
        let fields = json!({
            "class": tags.class, "id": object.id, "shape": shape, "size": size / atlas.pixels_per_unit,
            "points": points, "properties": Value::from(tags.properties).to_string(),
        });
        add(&mut entity, "MapObject", fields);
        entity
    }
}

fn named(name: String, parent: Option<u32>, visible: bool) -> SceneEntity {
    let mut entity = SceneEntity::default();
    (entity.name, entity.parent) = (name, parent);
    if !visible {
        add(&mut entity, "Visibility", json!({ "state": "hidden" }));
    }
    entity
}

/// The fields that a sprite and a tile layer share.
fn styled(mut fields: Value, Style { order, tint, .. }: Style) -> Value {
    (fields["layer"], fields["color"]) = (order.clamp(-1 << 30, 1 << 30).into(), json!(<[f32; 4]>::from(tint)));
    fields
}

fn add(entity: &mut SceneEntity, name: &str, fields: Value) {
    let mut component = SceneComponent::default();
    component.name = format!("oriel.{name}");
    component.fields = if let Value::Object(fields) = fields { fields } else { Default::default() };
    entity.components.push(component);
}
