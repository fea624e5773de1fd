//! Tiled maps as the engine draws them, against a compositor that follows Tiled's own rules a pixel at a time.

use std::{fs, path::Path};

use oriel::{App, AppSettings, Offscreen, Texture, cooked_content, math::ivec2, prelude::*};
use oriel_assets::{Grid, LayerContent, MapLayer, ObjectShape, Tilemap, Tileset};

use crate::support::{Picture, corpus, folder, oriel, write};

const SIZE: [u32; 2] = [256, 192];

/// Linear, premultiplied colours. Its middle shows the map's pixel `middle`.
struct Compositor<'a> {
    assets: &'a Assets,
    map: &'a Tilemap,
    middle: Vec2,
    seconds: f32,
    pixels: Vec<Vec4>,
    /// How the layer in hand is tinted, and where its pixel 0, 0 is in the picture.
    tint: Vec4,
    shift: Vec2,
}

impl Compositor<'_> {
    fn layer(&mut self, layer: &MapLayer) {
        let groups = || std::iter::successors(Some(layer), |it| Some(&self.map.layers[it.group? as usize]));
        if groups().any(|it| !it.visible) {
            return;
        }
        let tint: Vec4 = groups().map(|it| Vec4::from(<[f32; 4]>::from(it.tint))).product();
        let (offset, factor): (Vec2, Vec2) =
            (groups().map(|it| it.offset).sum(), groups().map(|it| it.parallax).product());
        let drift = (self.middle - self.map.parallax_origin) * (1.0 - factor);
        self.shift = offset + drift - self.middle + vec2(SIZE[0] as f32, SIZE[1] as f32) / 2.0;
        self.tint = (tint.truncate() * tint.w).extend(tint.w);
        let (map, Vec2 { x: width, y: height }) = (self.map, self.map.tile_size.as_vec2());
        let diamond = |x: f32, y: f32| vec2((x - y + map.size.y as f32) * width / 2.0, (x + y) * height / 2.0);
        match &layer.content {
            LayerContent::Tiles(chunks) => {
                let cells = chunks.iter().flat_map(|chunk| {
                    let columns = chunk.size.x as i32;
                    (0..)
                        .zip(&chunk.cells)
                        .map(move |(at, &cell)| (chunk.origin + ivec2(at % columns, at / columns), cell))
                });
                let feet = cells.filter(|it| it.1 != 0).map(|(at, cell)| {
                    let (x, y) = (at.x as f32, at.y as f32);
                    let foot = match map.grid {
                        Grid::Isometric => diamond(x, y) + vec2(-width / 2.0, height),
                        Grid::Staggered { columns: false, even, side } => {
                            let shift = f32::from((at.y & 1 == 0) == even) / 2.0;
                            vec2((x + shift) * width, y * (height + side as f32) / 2.0 + height)
                        }
                        Grid::Staggered { even, side, .. } => {
                            let shift = f32::from((at.x & 1 == 0) == even) / 2.0;
                            vec2(x * (width + side as f32) / 2.0, (y + shift + 1.0) * height)
                        }
                        _ => vec2(x * width, (y + 1.0) * height),
                    };
                    (foot, cell)
                });
                let mut feet = Vec::from_iter(feet);
                let [across, down] = map.reversed.map(|is_reversed| if is_reversed { -1.0 } else { 1.0 });
                feet.sort_by_key(|(foot, _)| ((foot.y * down) as i32, (foot.x * across) as i32));
                feet.into_iter().for_each(|(foot, cell)| self.tile(cell, foot, Vec2::ZERO, (0.0, 0.0)));
            }
            LayerContent::Objects(objects) => {
                let is_diamond = map.grid == Grid::Isometric;
                let place = |at: Vec2| if is_diamond { diamond(at.x / height, at.y / height) } else { at };
                let mut objects = Vec::from_iter(objects.iter().filter(|it| it.visible));
                objects.sort_by_key(|it| if layer.in_listed_order { 0 } else { place(it.position).y as i32 });
                for object in objects {
                    if let ObjectShape::Tile(cell) = object.shape {
                        let pose = (object.rotation_degrees.to_radians(), f32::from(is_diamond) / 2.0);
                        self.tile(cell, place(object.position), object.size, pose);
                    }
                }
            }
            LayerContent::Image(image, repeat) if !image.is_none() => {
                let image = self.assets.get(*image).unwrap().unwrap();
                let size = vec2(image.width as f32, image.height as f32);
                self.paint(&image, (Vec2::ZERO, 1e9), Vec2::ZERO, size, |at| {
                    Vec2::from([0, 1].map(|axis| if repeat[axis] { at[axis].rem_euclid(size[axis]) } else { at[axis] }))
                        / size
                });
            }
            _ => {}
        }
    }

    /// `anchor` is how far across the tile `foot` is.
    fn tile(&mut self, cell: u32, foot: Vec2, size: Vec2, (turn, anchor): (f32, f32)) {
        let Some((set, mut id)) = self.map.tile(cell) else { return };
        let set: &Tileset = &self.assets.get(set).unwrap().unwrap();
        let own = |id: u32| set.tiles.iter().find(|tile| tile.id == id);
        if let Some(frames) = own(id).map(|tile| &tile.animation).filter(|frames| !frames.is_empty()) {
            let mut left = self.seconds % frames.iter().map(|frame| frame.1).sum::<f32>();
            id = frames.iter().find(|frame| (left -= frame.1, left < 0.0).1).unwrap().0;
        }
        let handle = own(id).map(|tile| tile.image).filter(|image| !image.is_none()).unwrap_or(set.image);
        if handle.is_none() || handle == set.image && id >= set.count {
            return;
        }
        let image = self.assets.get(handle).unwrap().unwrap();
        let (mut corner, mut texels) = (Vec2::ZERO, vec2(image.width as f32, image.height as f32));
        if handle == set.image {
            texels = set.tile_size.as_vec2();
            corner = vec2((id % set.columns) as f32, (id / set.columns) as f32) * (texels + set.spacing as f32)
                + set.margin as f32;
        }
        let [flip_x, flip_y, is_swapped] = [31, 30, 29].map(|bit| cell >> bit & 1 == 1);
        let natural = if is_swapped { vec2(texels.y, texels.x) } else { texels };
        let size = if size == Vec2::ZERO { natural } else { size };
        self.paint(&image, (foot, size.length() + set.offset.length()), corner, texels, |at| {
            let mut share = Vec2::from_angle(-turn).rotate(at - foot) / size - set.offset / natural + vec2(anchor, 1.0);
            share = vec2(if flip_x { 1.0 - share.x } else { share.x }, if flip_y { 1.0 - share.y } else { share.y });
            if is_swapped { vec2(share.y, share.x) } else { share }
        });
    }

    /// Within `reach` of `near`. `share` says where in the region a point of the layer is.
    fn paint(
        &mut self,
        image: &Texture,
        (near, reach): (Vec2, f32),
        corner: Vec2,
        size: Vec2,
        share: impl Fn(Vec2) -> Vec2,
    ) {
        let span = |axis: usize| {
            let middle = near[axis] + self.shift[axis];
            (middle - reach) as u32..((middle + reach + 1.0) as u32).min(SIZE[axis])
        };
        let (columns, rows) = (span(0), span(1));
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            // A pixel whose middle is on an edge falls to the right, and down.
            let share = share(vec2(x as f32, y as f32) + 0.505 - self.shift);
            if share.min_element() >= 0.0 && share.max_element() < 1.0 {
                let texel = (corner + share * size).as_uvec2();
                let [r, g, b, a] = image.data.as_chunks::<4>().0[(texel.y * image.width + texel.x) as usize]
                    .map(|it| f32::from(it) / 255.0);
                let over = Vec4::from(<[f32; 4]>::from(Color::srgb(r, g, b))) * a * self.tint;
                let under = &mut self.pixels[(y * SIZE[0] + x) as usize];
                *under = over + *under * (1.0 - over.w);
            }
        }
    }
}

/// Draws each map of a cooked project from two places, and gives those that show anything.
fn compare(project: &Path, maps: &[String]) -> Vec<String> {
    let (mut renderer, mut shown) = (None, Vec::new());
    let light = Vec::from_iter((0..=255u8).map(|code| Color::srgb(f32::from(code) / 255.0, 0.0, 0.0).r));
    for name in maps {
        let settings = AppSettings::default().with_content(cooked_content(project).unwrap());
        let mut app = App::with_settings(settings.with_scene(name).with_viewport(SIZE), |_| Ok(())).unwrap();
        let assets = app.world_mut().unwrap().resource_mut::<Assets>().unwrap();
        let handle = assets.find::<Tilemap>(&format!("{name}#map")).unwrap();
        assets.load(handle);
        (0..15).for_each(|_| app.step_frame().unwrap());
        let map = app.world().unwrap().resource::<Assets>().unwrap().get(handle).unwrap().unwrap();
        let scale = map.tile_size.x as f32;
        let lens = Camera::default().with_height(SIZE[1] as f32 / scale).with_background(Color::BLACK);
        let camera =
            app.world_mut().unwrap().spawn((lens, PixelCamera::default().with_pixels_per_unit(scale))).unwrap();
        // The second is where four chunks meet.
        for middle in [vec2(120.0, 90.0), map.tile_size.as_vec2() * 16.0] {
            let place = vec3(middle.x / scale, -middle.y / scale, 5.0);
            app.world_mut().unwrap().get_mut::<Transform>(camera).unwrap().position = place;
            let picture = renderer.get_or_insert_with(|| Offscreen::new(&mut app).unwrap()).draw(&mut app).unwrap();
            let (assets, pixels) = (app.world().unwrap().resource().unwrap(), vec![Vec4::W; picture.rgba.len() / 4]);
            let mut truth =
                Compositor { assets, map: &map, middle, seconds: 0.25, pixels, tint: Vec4::ONE, shift: Vec2::ZERO };
            map.layers.iter().for_each(|layer| truth.layer(layer));
            let is_wrong = |(found, wanted): &(&[u8; 4], &Vec4)| {
                let near = |code: u8| light[code.saturating_sub(2) as usize]..=light[code.saturating_add(2) as usize];
                (0..3).any(|channel| !near(found[channel]).contains(&wanted[channel].min(1.0)))
            };
            let wrong = picture.rgba.as_chunks::<4>().0.iter().zip(&truth.pixels).filter(is_wrong).count();
            // Objects that are scaled or turned have texels whose edges pass near the middles of pixels.
            let has_objects = map.layers.iter().any(|it| matches!(it.content, LayerContent::Objects(_)));
            assert!(wrong <= if has_objects { 40 } else { 0 }, "{name} at {middle}: {wrong} pixels are wrong");
            shown.extend(truth.pixels.iter().any(|it| *it != Vec4::W).then(|| name.clone()));
        }
        assert_eq!(app.take_errors(), [], "{name}");
    }
    shown.dedup();
    shown
}

fn project() -> tempfile::TempDir {
    let project = folder();
    write(project.path(), "oriel.toml", "format = 1\nname = \"Maps\"\n");
    write(project.path(), "src/game.ts", "export default function game(): void {}\n");
    write(project.path(), "assets/main.scene.json", r#"{ "entities": {} }"#);
    project
}

#[test]
fn every_map_of_the_corpus_is_drawn_as_the_compositor_draws_it() {
    let Some(source) = corpus("tiled") else { return };
    let (project, mut maps) = (project(), Vec::new());
    for file in
        walkdir::WalkDir::new(&source).sort_by_file_name().into_iter().flatten().filter(|it| it.path().is_file())
    {
        let name = file.path().strip_prefix(&source).unwrap().to_str().unwrap().replace('\\', "/");
        write(project.path(), &format!("assets/{name}"), fs::read(file.path()).unwrap());
        maps.extend((name.ends_with(".tmx") || name.ends_with("map.json")).then_some(name));
    }
    oriel(project.path(), &["cook"]).value();
    let shown = compare(project.path(), &maps);
    eprintln!(
        "{} maps agree; these are empty: {:?}",
        maps.len(),
        Vec::from_iter(maps.iter().filter(|it| !shown.contains(it)))
    );
    assert!(maps.len() >= 30 && shown.len() >= 20, "{shown:?}");
}

/// The corpus has no isometric map, and no tiles that overlap.
#[test]
fn tall_flipped_tiles_overlap_as_the_compositor_has_them_in_every_grid() {
    let project = project();
    let texel = |x: u32, y: u32| {
        [x * 37 + y * 11, y * 23 + x / 8 * 90, x * y * 7, [255, 255, 128, 0][(x + 2 * y) as usize % 4]]
    };
    let sheet = image::RgbaImage::from_fn(32, 14, |x, y| texel(x, y).map(|it| it as u8).into());
    sheet.save(project.path().join("assets/sheet.png")).unwrap();
    let grids = [
        r#"orientation="orthogonal" renderorder="right-down""#,
        r#"orientation="orthogonal" renderorder="left-up""#,
        r#"orientation="isometric""#,
        r#"orientation="staggered" staggeraxis="y" staggerindex="even""#,
        r#"orientation="hexagonal" hexsidelength="2" staggeraxis="x" staggerindex="odd""#,
    ];
    let maps = grids.iter().enumerate().map(|(nth, grid)| {
        // A tall tile that is flipped along its diagonal is wide, and only rectangles are drawn in order then.
        let flips = if nth < 2 { 0xe000_0000 } else { 0xc000_0000 };
        let cell = |at: u32| if at.is_multiple_of(7) { 0 } else { at.wrapping_mul(0x9e37_79b9) & flips | (at % 4 + 1) };
        let cells = Vec::from_iter((0..400).map(|at| cell(at).to_string())).join(",");
        let text = format!(
            r#"<map {grid} width="20" height="20" tilewidth="8" tileheight="4">
             <tileset firstgid="1" name="s" tilewidth="8" tileheight="14" tilecount="4" columns="4">
              <tileoffset x="1" y="2"/><image source="sheet.png"/>
              <tile id="2"><animation><frame tileid="0" duration="200"/><frame tileid="3" duration="200"/></animation></tile>
             </tileset>
             <layer name="floor" width="20" height="20" offsetx="3" opacity="0.8"><data encoding="csv">{cells}</data></layer>
             {}</map>"#,
            if nth % 2 == 0 && nth > 0 {
                r#"<objectgroup><object gid="2147483650" x="40" y="44" width="16" height="28"/>
                   <object gid="1" x="44" y="36" width="24" height="42" rotation="90"/></objectgroup>"#
            } else {
                ""
            }
        );
        write(project.path(), &format!("assets/{nth}.tmx"), text);
        format!("{nth}.tmx")
    });
    let maps = Vec::from_iter(maps);
    oriel(project.path(), &["cook"]).value();
    assert_eq!(compare(project.path(), &maps), maps);
}

#[test]
fn render_shows_a_whole_map_straight_on() {
    let folder = folder();
    let sheet = image::RgbaImage::from_fn(2, 1, |x, _| [200 * x as u8, 90, 30, 255].into());
    sheet.save(folder.path().join("t.png")).unwrap();
    let map = r#"<map orientation="orthogonal" width="2" height="2" tilewidth="1" tileheight="1">
      <tileset firstgid="1" tilewidth="1" tileheight="1"><image source="t.png" width="2" height="1"/></tileset>
      <layer width="2" height="2"><data encoding="csv">1,2,0,1</data></layer></map>"#;
    write(folder.path(), "m.tmx", map);
    oriel(folder.path(), &["render", "m.tmx", "--out", "m.png", "--size", "8x8", "--background", "transparent"])
        .value();
    let picture = Picture::read(&folder.path().join("m.png"));
    let corners = [(0, 0), (7, 0), (0, 7), (7, 7)].map(|(x, y)| picture.at(x, y));
    assert_eq!(corners, [[0, 90, 30, 255], [200, 90, 30, 255], [0; 4], [0, 90, 30, 255]]);
}
