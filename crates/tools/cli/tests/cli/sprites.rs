//! Sprites and tile layers, in pictures and through the commands.

use oriel::{App, AppSettings, AtlasFrame, Offscreen, Texture, math::ivec2, prelude::*};
use serde_json::{Value, json};

use crate::support::{Session, command, new_ts_project, oriel, write};

const COLORS: [(char, [u8; 4]); 5] =
    [('r', [255, 0, 0, 255]), ('g', [0, 255, 0, 255]), ('b', [0, 0, 255, 255]), ('w', [255; 4]), ('.', [0, 0, 0, 255])];

struct Studio(App, Offscreen, Entity);

impl Studio {
    /// A metre is a pixel, and the origin is the picture's top left corner.
    fn new(size @ [width, height]: [u32; 2]) -> Self {
        let mut app = App::with_settings(AppSettings::default().with_viewport(size), |_| Ok(())).unwrap();
        let lens = Camera::default().with_projection(Projection::Orthographic).with_tonemap(Tonemap::Linear);
        let place = Transform::at(vec3(width as f32 / 2.0, height as f32 / -2.0, 10.0));
        let camera =
            app.world_mut().unwrap().spawn((lens.with_height(height as f32).with_background(Color::BLACK), place));
        let renderer = Offscreen::new(&mut app).unwrap();
        Self(app, renderer, camera.unwrap())
    }

    fn world(&mut self) -> &mut World {
        self.0.world_mut().unwrap()
    }

    /// An atlas with frames of one size side by side, whose texels are a metre across.
    fn atlas(&mut self, rows: &[&str], frames: usize, pixelated: bool) -> Handle<Atlas> {
        let texel = |letter| COLORS.iter().find(|it| it.0 == letter).unwrap().1;
        let (texels, width) = (Vec::from_iter(rows.concat().chars().flat_map(texel)), (rows[0].len() / frames) as f32);
        let texture = Texture::new(rows[0].len() as u32, rows.len() as u32, texels).with_mipmaps();
        let (assets, mut atlas) = (self.world().resource_mut::<Assets>().unwrap(), Atlas::default());
        let texture = assets.add(&rows.concat(), &texture).unwrap();
        for nth in 0..frames {
            let mut frame = AtlasFrame::default();
            (frame.texture, frame.region) = (texture, vec4(nth as f32 * width, 0.0, width, rows.len() as f32));
            atlas.frames.push(frame);
        }
        (atlas.pixels_per_unit, atlas.pixelated) = (1.0, pixelated);
        assets.add(&format!("{rows:?} {pixelated}"), &atlas).unwrap()
    }

    fn put(&mut self, x: f32, y: f32, sprite: Sprite) -> Entity {
        self.world().spawn((Transform::at(vec3(x, -y, 0.0)), sprite.with_anchor(Vec2::Y))).unwrap()
    }

    /// A letter for each pixel, or `?` for one that has no pure colour.
    fn look(&mut self) -> Vec<String> {
        self.0.step_frame().unwrap();
        let picture = self.1.draw(&mut self.0).unwrap();
        assert_eq!(self.0.take_errors(), []);
        let letter = |pixel: &[u8; 4]| COLORS.iter().find(|it| it.1 == *pixel).map_or('?', |it| it.0);
        picture
            .rgba
            .as_chunks::<4>()
            .0
            .chunks(picture.width as usize)
            .map(|row| row.iter().map(letter).collect())
            .collect()
    }
}

#[test]
fn sprites_are_flipped_sliced_and_repeated_and_come_back_on_another_device() {
    let mut studio = Studio::new([12, 5]);
    let (arrow, panel) = (studio.atlas(&["wwrg", "wwbw"], 2, true), studio.atlas(&["rgr", "bwb", "rgr"], 1, true));
    studio.put(0.0, 0.0, Sprite::from_atlas(arrow, 1));
    studio.put(5.0, 0.0, Sprite::from_atlas(arrow, 1).with_flip_x(true));
    studio.put(0.0, 4.0, Sprite::from_atlas(arrow, 1).with_flip_y(true));
    studio.put(6.0, 0.0, Sprite::from_atlas(panel, 0).with_size(vec2(6.0, 4.0)).with_slice(Vec4::ONE));
    let band = studio.put(0.0, 4.0, Sprite::from_atlas(panel, 0));
    studio
        .world()
        .insert(band, Parallax::default().with_factor(vec2(5.0 / 6.0, 1.0)).with_repeat([true, false]))
        .unwrap();
    let wanted = ["rg.gr.rggggr", "bw.wb.bwwwwb", "bw....bwwwwb", "rg....rggggr", "rrgrrgrrgrrg"];
    assert_eq!(studio.look(), wanted);
    studio.1 = Offscreen::new(&mut studio.0).unwrap();
    assert_eq!(studio.look(), wanted);
}

#[test]
fn the_edges_of_a_nine_slice_stay_out_of_its_middle_however_small_its_texels_are() {
    let mut studio = Studio::new([40, 20]);
    let (edge, middle) = ("r".repeat(24), format!("rrrr{}rrrr", "b".repeat(16)));
    let rows = Vec::from_iter((0..24).map(|y| if (4..20).contains(&y) { middle.as_str() } else { &edge }));
    let mut wanted = vec![format!("r{}r", "b".repeat(38)); 20];
    (wanted[0], wanted[19]) = ("r".repeat(40), "r".repeat(40));
    for pixelated in [true, false] {
        let sprite = Sprite::from_atlas(studio.atlas(&rows, 1, pixelated), 0).with_slice(Vec4::splat(4.0));
        let panel = studio.put(0.0, 0.0, sprite.with_size(vec2(200.0, 100.0)));
        studio.world().get_mut::<Transform>(panel).unwrap().scale = Vec3::splat(0.2);
        assert_eq!(studio.look(), wanted);
        studio.world().despawn(panel).unwrap();
    }
}

#[test]
fn order_is_by_layer_then_by_z_or_height_then_by_entity_across_many_textures_and_behind_meshes() {
    let mut studio = Studio::new([3, 1]);
    let plain = |color: u32| Sprite::default().with_color(Color::hex(color)).with_size(vec2(3.0, 9.0));
    let [red, green] = [0xff0000, 0x00ff00].map(|color| studio.put(0.0, 0.0, plain(color)));
    assert_eq!(studio.look(), ["ggg"]);
    studio.world().get_mut::<Transform>(green).unwrap().position.z = -0.5;
    assert_eq!(studio.look(), ["rrr"]);
    [red, green].into_iter().for_each(|it| studio.world().get_mut::<Sprite>(it).unwrap().y_sort = true);
    studio.world().get_mut::<Transform>(red).unwrap().position.y = 1.0;
    assert_eq!(studio.look(), ["ggg"]);
    studio.world().get_mut::<Transform>(green).unwrap().position.y = 2.0;
    assert_eq!(studio.look(), ["rrr"]);
    studio.world().get_mut::<Sprite>(red).unwrap().layer = -3;
    assert_eq!(studio.look(), ["ggg"]);

    // Twelve sizes of texture are more than one draw can bind.
    let sizes = (1..=12).map(|width| {
        let atlas = studio.atlas(&[&["w", "b"][width % 2].repeat(width)], 1, true);
        studio.put(1.0, 0.0, Sprite::from_atlas(atlas, 0).with_layer(width as i32))
    });
    for (entity, wanted) in Vec::from_iter(sizes).into_iter().rev().zip(["gww", "gbb"].repeat(3)) {
        assert_eq!(studio.look(), [wanted]);
        studio.world().despawn(entity).unwrap();
    }
    let black = Material::default().with_base_color(Color::BLACK).with_unlit(true);
    let black = studio.world().resource_mut::<Assets>().unwrap().add("black", &black).unwrap();
    studio
        .world()
        .spawn((MeshRenderer::new(BuiltinMesh::Quad).with_material(black), Transform::at(vec3(2.5, -0.5, 1.0))))
        .unwrap();
    assert_eq!(studio.look(), ["gw."]);
}

#[test]
fn tiles_show_no_seam_and_no_neighbour_at_any_zoom_or_angle() {
    let mut studio = Studio::new([48, 32]);
    let row = ["r", "g", "b"].map(|letter| letter.repeat(12)).concat();
    for pixelated in [true, false] {
        let mut layer =
            TileLayer::new(studio.atlas(&[row.as_str(); 12], 3, pixelated)).with_cell_size(Vec2::splat(12.0));
        (0..6400).for_each(|at| layer.set_tile(ivec2(at % 80 - 40, at / 80 - 40), Some(Tile::new(1))).unwrap());
        let (layer, camera) = (studio.world().spawn(layer).unwrap(), studio.2);
        for (nth, height) in [3.3, 17.0, 32.0, 45.7, 101.0, 230.0, 480.0].into_iter().enumerate() {
            studio.world().get_mut::<Camera>(camera).unwrap().height = height;
            let turn = Quat::from_rotation_z(nth as f32 % 2.0 * 0.4);
            *studio.world().get_mut::<Transform>(camera).unwrap() =
                Transform::at(vec3(0.37, 0.5, 9.0)).with_rotation(turn);
            assert_eq!(studio.look(), vec!["g".repeat(48); 32], "{height}");
        }
        studio.world().despawn(layer).unwrap();
    }
}

#[test]
fn a_pixel_camera_shows_every_texel_as_the_same_square_wherever_it_is() {
    let mut studio = Studio::new([13, 7]);
    let (atlas, camera) = (studio.atlas(&["rg", "bw"], 1, true), studio.2);
    let floor = studio.put(0.0, 0.0, Sprite::from_atlas(atlas, 0));
    studio.world().insert(floor, Parallax::default().with_repeat([true; 2])).unwrap();
    let lens = Camera::default().with_height(3.0);
    studio.world().insert(camera, (lens, PixelCamera::default().with_pixels_per_unit(1.0))).unwrap();
    for x in [0.2, 0.3, 0.45, 2.26] {
        studio.world().get_mut::<Transform>(camera).unwrap().position = vec3(x, -1.8, 5.0);
        assert_eq!(studio.look()[..3], ["ggrrggrrggrrg", "ggrrggrrggrrg", "wwbbwwbbwwbbw"], "{x}");
    }
}

const MAP: &str = r#########"{ "atlas": "t.atlas.json",
  "legend": { "#": { "tile": 0, "joins": "#" }, "=": 16, "*": 17,
              "c": { "name": "coin", "entity": { "Sprite": { "color": "#ffff00", "anchor": [0.5, 0], "layer": 1 } } } },
  "layers": { "ground": { "TileCollider": {}, "rows": [
    "  ==   c",
    "*      #",
    "########" ] } } }"#########;

const DIGGER: &str = "import { FixedUpdate, type Scope } from 'oriel';
export default function game(scope: Scope): void {
  scope.system(FixedUpdate, 'dig', ({ world, tiles, input }) => {
    if (!input.pressed('KeyE')) return;
    const ground = world.find('ground');
    const cell = tiles.cellAt(ground, tiles.centerOf(ground, [4, 2]));
    if (tiles.get(ground, cell)?.class === 'soil') tiles.set(ground, cell, null);
    tiles.set(ground, [1, 0], 16, { flipX: true });
  });
}";

#[test]
fn a_map_of_text_is_printed_edited_by_a_script_picked_and_reloaded() {
    let project = new_ts_project();
    let project = project.path();
    image::RgbaImage::from_pixel(36, 2, [0, 200, 0, 255].into()).save(project.join("assets/t.png")).unwrap();
    let tiles = json!([{ "frames": { "from": 0, "to": 15 }, "collision": "solid", "class": "soil" }, { "frames": 16, "collision": "oneWay" }]);
    write(project, "assets/t.atlas.json", json!({ "texture": "t.png", "grid": [2, 2], "tiles": tiles }).to_string());
    write(project, "assets/level.tilemap.json", MAP);
    write(project, "src/game.ts", DIGGER);
    let entities = json!({
        "camera": { "Transform": { "position": [4, -2, 5] }, "Camera": { "projection": "orthographic", "height": 4 } },
        "level": { "scene": "level.tilemap.json" },
        "hero": { "Transform": { "position": [4.5, -2, 0] }, "CharacterController2d": { "height": 0.9 } },
        "lost": { "Transform": { "position": [40, 0, 0] }, "Sprite": {}, "Parallax": {} },
        "buried": { "Transform": { "position": [1.5, -2.5, 0] }, "Sprite": { "layer": -1, "size": [0.5, 0.5] }, "Parallax": {} },
    });
    write(project, "assets/main.scene.json", json!({ "entities": entities }).to_string());
    let session = Session::start(project, &[]);
    let run = |line: &str| -> Value { session.run(&Vec::from_iter(line.split(' '))).value() };
    run("step 5");
    let printed = run("tilemap print");
    assert_eq!(printed["rows"], json!(["..==...c", ":...h..#", "########"]));
    assert_eq!(printed["things"][0], json!({ "name": "hero", "cell": [4, 1] }));
    assert_eq!(run("tilemap print --frames")["rows"][2], "  14  14  14  14  14  14  14  15");

    let text = String::from_utf8(command(project).args(["tilemap", "print"]).output().unwrap().stdout).unwrap();
    assert!(text.contains("rows:\n  ..==...c\n  :...h..#\n  ########\n"), "{text}");
    for (arguments, said) in [("18", "atlas's 18 frames"), ("0, { flipx: true }", "unknown field `flipx`")] {
        let reply = session.run(&["eval", &format!("tiles.set(world.find('ground'), [0, 0], {arguments})")]).reply;
        assert!(reply["error"]["code"].is_string() && reply.to_string().contains(said), "{reply}");
    }

    run("shot --out shot.png --size 64x32");
    assert!(run("pick 60 4")["name"].as_str().unwrap().ends_with("coin"));
    assert!(run("pick 4 20")["name"].as_str().unwrap().ends_with("ground"));
    assert_eq!(run("why coin --size 64x32")["box"], json!([56, 0, 8, 8]));
    let reasons = ["lost", "buried"].map(|name| run(&format!("why {name} --size 64x32"))["reason"].take());
    assert_eq!(reasons, ["outside-frustum", "occluded"]);

    assert_eq!(run("step 25 --hold KeyE")["errors"], json!([]));
    assert_eq!(run("tilemap print")["rows"], json!([".===...c", ":......#", "####h###"]));
    write(project, "assets/level.tilemap.json", MAP.replace("*      #", "*###   #"));
    run("step 1");
    assert_eq!(run("tilemap print")["rows"][1], ":###...#");
    drop(session);

    write(project, "assets/level.tilemap.json", MAP.replace("*      #", "?"));
    let failure = oriel(project, &["cook"]).reply.to_string();
    assert!(failure.contains("no `?`") && failure.contains("\"line\":6"), "{failure}");
}

#[test]
fn a_printed_map_stays_on_its_tiles_and_has_a_shape_in_its_own_cells() {
    let project = new_ts_project();
    let project = project.path();
    image::RgbaImage::from_pixel(16, 16, [0, 200, 0, 255].into()).save(project.join("assets/t.png")).unwrap();
    let map = r#"<map orientation="orthogonal" width="2" height="3" tilewidth="16" tileheight="16">
      <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1"><image source="t.png" width="16" height="16"/></tileset>
      <layer name="ground" width="2" height="3"><data encoding="csv">1,1,1,1,1,1</data></layer>
      <objectgroup name="things"><object id="1" name="door" x="16" y="16" width="16" height="32"/></objectgroup></map>"#;
    write(project, "assets/level.tmx", map);
    write(project, "src/game.ts", "export default () => {};");
    let entities = json!({
        "camera": { "Camera": {} },
        "hero": { "Sprite": {} },
        "level": { "scene": "level.tmx", "Transform": { "position": [100, -50, 0] } },
    });
    write(project, "assets/main.scene.json", json!({ "entities": entities }).to_string());
    let session = Session::start(project, &["--no-gpu"]);
    session.run(&["step", "1"]).value();
    let rows = |flags: &[&str]| session.run(&[&["tilemap", "print"], flags].concat()).value()["rows"].take();
    assert_eq!(rows(&["ground", "--size", "3x3"]), json!([".::", ".:d", ".::"]));
    assert_eq!(rows(&["--size", "2x1", "--around", "hero"]), json!(["h."]));
}
