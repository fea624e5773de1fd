//! A renderer, and a stand-in for the simulation that feeds it.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    future::poll_fn,
    ops::Range,
    rc::Rc,
    sync::mpsc::{Receiver, channel},
    task::Poll,
    time::Duration,
};

use oriel_assets::{
    AssetRef, BuiltinMesh, Cooked, Digest, Location, Material, Payload, Reading, Source, TexelFormat, Texture,
};
use oriel_core::{
    Color, Guid, Handle, Result,
    math::{Affine3A, Mat4, Vec3},
};
use oriel_frame::{
    FrameReceipt, FrameWriter, Header, Stage,
    channels::{self, *},
    lights::{self, LightShape, Shadowed},
    poses::{POSE_NUMBERS, POSES, PoseRow},
};
use oriel_render::{Features, Output, Renderer};
use pollster::block_on;

pub const RED: Color = Color::rgb(1.0, 0.0, 0.0);
pub const GREEN: Color = Color::rgb(0.0, 1.0, 0.0);
pub const BLUE: Color = Color::rgb(0.0, 0.0, 1.0);

/// Files that arrive when a test says so.
#[derive(Clone, Default)]
pub struct Shelf(pub Rc<RefCell<BTreeMap<String, Result<Vec<u8>>>>>);

impl Source for Shelf {
    fn read(&self, file: &str, _: Option<Range<u64>>) -> Reading {
        let (shelf, file) = (self.clone(), file.to_owned());
        Box::pin(poll_fn(move |_| shelf.0.borrow().get(&file).cloned().map_or(Poll::Pending, Poll::Ready)))
    }
}

/// What the next frame holds.
#[derive(Default)]
pub struct Changes {
    pub assets: Vec<AssetChange>,
    pub models: Vec<(u32, Option<Model>)>,
    pub instances: Vec<InstanceRow>,
    pub transforms: Vec<TransformRow>,
    pub point_lights: Vec<PointLightRow>,
    pub shapes: Vec<(u32, LightShape)>,
    /// A slot, and the one joint of its mesh.
    pub pose: Option<(u32, Affine3A)>,
    pub slots: Vec<(u32, SlotMaterials)>,
    pub values: Vec<(u32, NamedNumbers)>,
    /// A slot, and the weight of its one morph target.
    pub morph: Option<(u32, f32)>,
}

pub struct Rig {
    pub renderer: Renderer,
    pub shelf: Shelf,
    /// The next frame's.
    pub header: Header,
    pub changes: Changes,
    pub views: Vec<View>,
    pub effects: Vec<Effect>,
    pub targets: Vec<Target>,
    pub outlines: Vec<Outlined>,
    /// The layers of the next models.
    pub layers: u32,
    pub suns: Vec<Sun>,
    pub shadows: Vec<Shadowed>,
    pub environment: Option<Environment>,
    pub overrides: Vec<ParameterOverride>,
    pub time: f32,
    pub receipts: Receiver<FrameReceipt>,
    models: u32,
    slots: u32,
}

/// A picture, and the light behind it.
#[derive(PartialEq)]
pub struct Shot {
    pub size: [u32; 2],
    pub rgba: Vec<[u8; 4]>,
    pub light: Vec<[f32; 4]>,
}

impl Rig {
    /// Looks down -Z from `z = 5` at the square from -1 to 1, with no light, an exposure of 1 and no tone curve.
    pub fn new() -> Self {
        Self::with(Features::default())
    }

    /// A device that has some optional features.
    pub fn with(features: Features) -> Self {
        let (shelf, (sender, receipts)) = (Shelf::default(), channel());
        let renderer = Renderer::with_features(Output::Offscreen, Rc::new(shelf.clone()), features, move |receipt| {
            _ = sender.send(receipt)
        });
        let view =
            View { id: 1, position: Vec3::Z * 5.0, lens: Lens::Orthographic(2.0), far: 100.0, ..View::default() };
        Self {
            renderer: block_on(renderer).unwrap(),
            shelf,
            header: Header { frame: 1, baseline: true, exact: true, size: [32, 32] },
            changes: Changes::default(),
            views: vec![view],
            effects: Vec::new(),
            targets: Vec::new(),
            outlines: Vec::new(),
            layers: 1,
            suns: Vec::new(),
            shadows: Vec::new(),
            environment: None,
            overrides: Vec::new(),
            time: 0.0,
            receipts,
            models: 0,
            slots: 0,
        }
    }

    /// Sends an asset inside the next frame.
    pub fn put<T: Cooked>(&mut self, name: &str, asset: &T) -> Guid {
        self.put_as(name, asset, Payload::Inline(asset.encode()))
    }

    /// Names an asset whose bytes are the file `name` of the shelf.
    pub fn put_stored<T: Cooked>(&mut self, name: &str, asset: &T) -> Guid {
        let location = Location { pack: name.into(), offset: 0, length: asset.encode().len() as u64 };
        self.put_as(name, asset, Payload::Stored(location))
    }

    fn put_as<T: Cooked>(&mut self, name: &str, asset: &T, payload: Payload) -> Guid {
        let (guid, digest, dependencies) = (Guid::NONE.derive(name), Digest::of(&asset.encode()), asset.dependencies());
        let asset = AssetRef { guid, kind: T::KIND.into(), name: name.into(), digest, dependencies, payload };
        self.changes.assets.push(AssetChange::Put(asset));
        guid
    }

    pub fn texture(&mut self, name: &str, width: u32, format: TexelFormat, texels: &[[u8; 4]]) -> Handle<Texture> {
        Handle::new(self.put(name, &texture(width, format, texels)))
    }

    pub fn model_of(&mut self, mesh: Guid, material: Guid) -> u32 {
        self.changes.models.push((self.models, Some(Model { mesh, material, layers: self.layers })));
        self.models += 1;
        self.models - 1
    }

    /// A new model. Its material is named `material N`, after the model's id.
    pub fn model(&mut self, mesh: BuiltinMesh, material: &Material) -> u32 {
        let mesh = self.put(mesh.name(), &mesh.mesh());
        let material = self.put(&format!("material {}", self.models), material);
        self.model_of(mesh, material)
    }

    /// A new model: a quad whose morph target moves it by `offset`.
    pub fn morphing(&mut self, material: &Material, offset: Vec3) -> u32 {
        let (mut mesh, mut target) = (BuiltinMesh::Quad.mesh(), oriel_assets::MorphTarget::default());
        target.positions = vec![offset; mesh.parts[0].positions.len()];
        mesh.parts[0].targets.push(target);
        let (mesh, material) = (self.put("morphing", &mesh), self.put(&format!("material {}", self.models), material));
        self.model_of(mesh, material)
    }

    pub fn spawn(&mut self, model: u32, transform: Mat4) -> u32 {
        let slot = self.slots;
        self.slots += 1;
        self.changes.instances.push(InstanceRow { slot, model });
        self.place(slot, transform);
        slot
    }

    /// A quad that fills the view, at some depth.
    pub fn wall(&mut self, material: &Material, z: f32) -> u32 {
        let model = self.model(BuiltinMesh::Quad, material);
        self.spawn(model, at(0.0, 0.0, z) * scaled(2.0, 2.0, 2.0))
    }

    pub fn place(&mut self, slot: u32, transform: Mat4) {
        self.changes
            .transforms
            .push(TransformRow { slot, columns: [0, 1, 2, 3].map(|axis| transform.col(axis).truncate()) });
    }

    pub fn despawn(&mut self, slot: u32) {
        self.changes.instances.push(InstanceRow { slot, model: InstanceRow::EMPTY });
    }

    /// Gives the first view an effect, in place of any of that name.
    pub fn effect(&mut self, name: &str, variant: u32, numbers: &[f32]) -> &mut Effect {
        self.effects.retain(|effect| effect.name != name);
        let setting = Setting { variant, numbers: numbers.into(), asset: Guid::NONE };
        self.effects.push(Effect { view: self.views[0].id, name: name.into(), rank: Some(0), setting });
        self.effects.last_mut().unwrap()
    }

    /// The next frame's bytes.
    pub fn frame(&mut self) -> Vec<u8> {
        let (mut writer, changes) = (FrameWriter::new(Vec::new(), self.header), std::mem::take(&mut self.changes));
        self.header = Header { frame: self.header.frame + 1, baseline: false, ..self.header };
        writer.value(channels::ASSETS, &changes.assets);
        writer.value(channels::MODELS, &changes.models);
        writer.rows(channels::INSTANCES, &changes.instances);
        writer.rows(channels::TRANSFORMS, &changes.transforms);
        writer.rows(channels::POINT_LIGHTS, &changes.point_lights);
        writer.value(channels::MODEL_SLOTS, &changes.slots);
        writer.value(channels::INSTANCE_VALUES, &changes.values);
        writer.value(channels::MATERIAL_OVERRIDES, &self.overrides);
        if let Some((slot, weight)) = changes.morph {
            writer.rows(POSES, &[PoseRow { slot, first: 0, joints: 0, weights: 1 }]);
            writer.rows(POSE_NUMBERS, &[weight]);
        }
        writer.value(channels::TIME, &self.time);
        if let Some((slot, joint)) = changes.pose {
            writer.rows(POSES, &[PoseRow { slot, first: 0, joints: 1, weights: 0 }]);
            writer.rows(POSE_NUMBERS, &joint.to_cols_array());
        }
        writer.value(lights::LIGHT_SHAPES, &changes.shapes);
        writer.value(lights::SHADOWS, &self.shadows);
        writer.value(channels::SUNS, &self.suns);
        writer.value(channels::ENVIRONMENT, &self.environment);
        writer.value(channels::VIEWS, &self.views);
        writer.value(channels::EFFECTS, &self.effects);
        writer.value(channels::TARGETS, &self.targets);
        writer.value(channels::OUTLINES, &self.outlines);
        writer.finish()
    }

    /// Draws bytes, and merges their two receipts.
    pub fn send(&mut self, frame: &[u8]) -> FrameReceipt {
        block_on(self.renderer.draw(frame));
        let [mut submitted, completed] =
            [(); 2].map(|()| self.receipts.recv_timeout(Duration::from_secs(300)).unwrap());
        assert_eq!(
            (submitted.stage, completed.stage, completed.frame),
            (Stage::Submitted, Stage::Completed, submitted.frame)
        );
        submitted.errors.extend(completed.errors);
        FrameReceipt { passes: completed.passes, ..submitted }
    }

    /// Draws a frame that has only what `write` puts in it.
    #[track_caller]
    pub fn tell(&mut self, write: impl FnOnce(&mut FrameWriter)) -> FrameReceipt {
        let mut writer = FrameWriter::new(Vec::new(), self.header);
        self.header = Header { frame: self.header.frame + 1, baseline: false, ..self.header };
        write(&mut writer);
        let receipt = self.send(&writer.finish());
        assert_eq!(receipt.errors, []);
        receipt
    }

    pub fn try_draw(&mut self) -> FrameReceipt {
        let frame = self.frame();
        self.send(&frame)
    }

    #[track_caller]
    pub fn draw(&mut self) -> FrameReceipt {
        let receipt = self.try_draw();
        assert_eq!((&receipt.errors[..], receipt.needs_baseline), (&[][..], false));
        receipt
    }

    /// The last exact frame's pictures.
    pub fn kept(&mut self) -> Shot {
        let (picture, hdr) = (block_on(self.renderer.picture()).unwrap(), block_on(self.renderer.hdr()).unwrap());
        Shot { size: [picture.width, picture.height], rgba: picture.rgba.as_chunks().0.to_vec(), light: hdr.pixels }
    }

    #[track_caller]
    pub fn shoot(&mut self) -> Shot {
        self.draw();
        self.kept()
    }

    /// What the screen shows of a frame that is not exact, and so has history.
    #[track_caller]
    pub fn play(&mut self) -> Shot {
        self.header.exact = false;
        self.draw();
        self.header.exact = true;
        let picture = block_on(self.renderer.unseen_screen()).unwrap();
        Shot { size: [picture.width, picture.height], rgba: picture.rgba.as_chunks().0.to_vec(), light: Vec::new() }
    }

    pub fn shaded(&mut self) -> u32 {
        block_on(self.renderer.shaded()).unwrap()
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.renderer.census().counts().bytes
    }
}

impl Shot {
    /// The pixel at a place from -1 to 1, with Y up.
    fn index(&self, x: f32, y: f32) -> usize {
        let [width, height] = self.size.map(|side| side as f32);
        ((1.0 - y) / 2.0 * height) as usize * width as usize + ((1.0 + x) / 2.0 * width) as usize
    }

    pub fn color(&self, x: f32, y: f32) -> [u8; 4] {
        self.rgba[self.index(x, y)]
    }

    pub fn light(&self, x: f32, y: f32) -> Vec3 {
        Vec3::from_slice(&self.light[self.index(x, y)])
    }

    /// The middle of each pixel from -1 to 1, with Y up, and its light.
    pub fn pixels(&self) -> impl Iterator<Item = (f32, f32, Vec3)> {
        let [width, height] = self.size;
        let place = |index: u32, side: u32| (index as f32 + 0.5) / side as f32 * 2.0 - 1.0;
        (0..).zip(&self.light).map(move |(index, light)| {
            (place(index % width, width), -place(index / width, height), Vec3::from_slice(light))
        })
    }

    pub fn covered(&self) -> usize {
        self.light.iter().filter(|pixel| pixel[3] > 0.0).count()
    }
}

pub fn at(x: f32, y: f32, z: f32) -> Mat4 {
    Mat4::from_translation(Vec3::new(x, y, z))
}

pub fn scaled(x: f32, y: f32, z: f32) -> Mat4 {
    Mat4::from_scale(Vec3::new(x, y, z))
}

pub fn unlit(color: Color) -> Material {
    Material::default().with_base_color(color).with_unlit(true)
}

/// White and fully rough, so that it is very nearly Lambertian.
pub fn chalk() -> Material {
    Material::default().with_base_color(Color::WHITE).with_roughness(1.0)
}

/// A white sun whose light travels along `direction`, and gives chalk that faces it a luminance of about 1.
pub fn sun(direction: Vec3) -> Sun {
    Sun { direction: direction.normalize(), illuminance: [std::f32::consts::PI; 3] }
}

pub fn gradient(gradient: [Color; 3]) -> Option<Environment> {
    Some(Environment { map: Guid::NONE, gradient, luminance: 1.0, rotation: 0.0, sky: false })
}

/// A texture of one level.
pub fn texture(width: u32, format: TexelFormat, texels: &[[u8; 4]]) -> Texture {
    Texture::new(width, texels.len() as u32 / width, texels.concat()).with_format(format)
}

/// The codes of a receipt's errors.
pub fn codes(receipt: &FrameReceipt) -> Vec<&str> {
    receipt.errors.iter().map(|error| error.code.as_str()).collect()
}

/// Seeded numbers from -1 to 1.
pub fn noise(mut state: u64) -> impl FnMut() -> f32 {
    move || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 40) as f32 / (1 << 23) as f32 - 1.0
    }
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, tolerance), "found {found}, expected {expected} within {tolerance}");
}

#[track_caller]
pub fn assert_color(found: [u8; 4], expected: [u8; 4]) {
    assert!(
        found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 1),
        "found {found:?}, expected {expected:?}"
    );
}
