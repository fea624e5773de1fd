//! The small game behind `oriel render`: it gives a loaded scene a camera and light.

mod flat;
mod framing;
mod posing;
mod quality;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::Cursor,
    path::PathBuf,
    rc::Rc,
    sync::mpsc,
};

pub use framing::Lens;
use framing::{Subject, View};
use oriel::prelude::*;
use oriel_app::Launch;
use oriel_assets::{Cooked, Equirect, Loader};
use oriel_core::{Error, codes, math::log2, schema::Schema};
use oriel_ecs::Declaration;
use oriel_native::{Folder, Job};
pub use posing::Moment;

use crate::files;

/// How to show a scene.
#[derive(Clone)]
pub struct Viewer {
    /// The subject's file, for errors.
    pub file: String,
    /// A scratch folder, with the subject cooked in it.
    pub cooked: PathBuf,
    pub scene: Handle<Scene>,
    pub viewport: [u32; 2],
    /// Whether its lights are meant for the engine's default exposure, as a scene file's are. A model's are meant for 1.
    pub keeps_exposure: bool,
    /// The components of the game that the scene belongs to, if it needs them.
    pub components: Vec<Schema>,
    pub environment: Option<Handle<Equirect>>,
    pub lens: Lens,
    pub tonemap: Tonemap,
    pub backdrop: Backdrop,
    /// The frames that the best settings settle for. With none, it is one plain frame.
    pub samples: Option<u32>,
    /// With none, it is in its rest pose.
    pub moment: Option<Moment>,
}

/// What is behind the subject.
#[derive(Clone, Copy, PartialEq)]
pub enum Backdrop {
    Plain,
    Sky,
    Transparent,
}

/// A picture that was drawn.
pub struct Drawn {
    pub png: Vec<u8>,
    pub view: View,
    /// What went wrong without spoiling it.
    pub errors: Vec<Error>,
}

impl Viewer {
    /// A picture that shows the subject, from the opposite side if the usual one shows nothing.
    pub fn picture(mut self) -> Result<Drawn> {
        let is_placed = self.lens.eye.is_some();
        // A camera that was placed to look at the sky has something to show.
        if is_placed && self.backdrop == Backdrop::Sky {
            return self.draw();
        }
        loop {
            let is_final = self.backdrop == Backdrop::Transparent;
            let (environment, samples) = (self.environment.filter(|_| is_final), self.samples.filter(|_| is_final));
            let outline = Self { backdrop: Backdrop::Transparent, environment, samples, ..self.clone() }.draw()?;
            if outline.shows_anything() {
                return if is_final { Ok(outline) } else { self.draw() };
            }
            if is_placed || self.lens.opposite {
                return Err(codes::SubjectNotSeen { file: self.file }.into());
            }
            self.lens.opposite = true;
        }
    }

    fn draw(self) -> Result<Drawn> {
        let (viewport, scene, shot) =
            (self.viewport, Some(self.scene.guid().to_string()), self.cooked.join("shot.png"));
        let launch = Launch { viewport, scene, ticks: Some(1), headless: true, shot: true, ..Launch::default() };
        let job = Job { launch, cooked: self.cooked.clone(), shot: Some(shot.clone()), ..Job::default() };
        let (sender, staged) = mpsc::channel();
        let ran = oriel_native::run(&job, move |scope| {
            for schema in &self.components {
                if scope.world().component_id(&schema.name).is_err() {
                    scope.world().declare(Declaration::from_schema(schema.clone())?)?;
                }
            }
            self.moment.clone().map(|moment| moment.plugin(scope)).transpose()?;
            scope.system(Update, move |world: &mut World| {
                let view = self.stage(world);
                let _ = sender.send(view.clone());
                view.map(drop)
            })
        });
        // The viewer's own error is plainer than that of the system which it failed in.
        let view = staged.try_recv().ok().transpose()?;
        let errors = ran?.errors;
        let png = fs::read(&shot).map_err(|error| files::failure(&shot, &error))?;
        Ok(Drawn { png, view: view.expect("the tick ran"), errors })
    }

    fn stage(&self, world: &mut World) -> Result<View> {
        let background = if self.backdrop == Backdrop::Plain { Color::hex(0x484c54) } else { Color::TRANSPARENT };
        let (mut subject, corners) = (self.subject(world)?, flat::corners(world)?);
        let is_flat = subject.0.is_empty() && self.lens.eye.or(self.lens.target).is_none();
        if let Some((camera, view)) = flat::front(&corners, self.lens).filter(|_| is_flat) {
            let tonemap = if self.tonemap == Tonemap::Neutral { Tonemap::Linear } else { self.tonemap };
            let camera = camera.with_tonemap(tonemap).with_background(background).with_priority(i32::MAX);
            return world.spawn((Transform::at(view.eye), camera)).map(|_| view);
        }
        subject.0.extend((!corners.is_empty()).then(|| (math::Affine3A::IDENTITY, corners.into())));
        let view = subject.view(self.lens);
        let view = view.ok_or_else(|| Error::from(codes::NothingToDraw { file: self.file.clone() }))?;
        let place = Transform::at(view.eye).looking_at(view.target);
        let mut camera = Camera::default().with_fov_degrees(self.lens.fov_degrees).with_tonemap(self.tonemap);
        (camera.near, camera.far, camera.priority) = (view.near, view.far, i32::MAX);
        camera.background = background;

        // A scene says which of its lights cast shadows, and a model cannot.
        let mut lamps = if self.keeps_exposure { Vec::new() } else { quality::lamps(world) };
        let own: Vec<_> = shown::<EnvironmentLight>(world).map(|(entity, light)| (entity, *light)).collect();
        let environment = if let Some(map) = self.environment {
            if !self.keeps_exposure {
                camera.ev100 = log2(1.0 / 1.2);
            }
            EnvironmentLight::default().with_map(map).with_luminance(1.0 / camera.exposure())
        } else {
            if shown::<DirectionalLight>(world).next().is_none() {
                // Over the camera's left shoulder, so that it lights what is seen and still shows form.
                let direction = place.rotation * vec3(0.6, -0.6, -0.8);
                lamps
                    .push(world.spawn(DirectionalLight::default().with_direction(direction).with_illuminance(2600.0))?);
            }
            own.first().map_or_else(studio, |(_, light)| *light)
        };
        for (entity, _) in own {
            world.remove::<Sky>(entity)?;
            world.remove::<EnvironmentLight>(entity)?;
            if !quality::lamps(world).contains(&entity) {
                world.remove::<Shadows>(entity)?;
            }
        }
        let lit = world.spawn(environment)?;
        if self.backdrop == Backdrop::Sky {
            world.insert(lit, Sky::default())?;
        }
        let camera = world.spawn((place, camera, LevelOfDetail::default().with_bias(0.0)))?;
        if let Some(samples) = self.samples {
            quality::apply(world, [camera, lit], lamps, &view, samples)?;
        }
        Ok(view)
    }

    fn subject(&self, world: &mut World) -> Result<Subject> {
        let mut placed = Vec::new();
        for (entity, renderer) in shown::<MeshRenderer>(world).filter(|(_, renderer)| !renderer.mesh.is_none()) {
            let (mesh, place) = (renderer.mesh.guid(), world.get::<GlobalTransform>(entity)?.matrix());
            match world.try_get::<Instances>(entity) {
                Some(rows) => {
                    placed.extend((0..).map_while(|row| rows.get(row)).map(|row| (place * row.matrix(), mesh, entity)))
                }
                None => placed.push((place, mesh, entity)),
            }
        }
        let mut loader = Loader::new(Rc::new(Folder(self.cooked.clone())));
        for mesh in placed.iter().map(|(_, mesh, _)| *mesh).collect::<BTreeSet<_>>() {
            loader.request(world.resource_mut::<Assets>()?.registry().describe(mesh)?);
        }
        let mut meshes = BTreeMap::new();
        while let Some((asset, bytes)) = pollster::block_on(loader.next()) {
            meshes.insert(asset.guid, Mesh::decode(&bytes?, &asset.name)?);
        }
        let mut vertices = BTreeMap::<_, Rc<[Vec3]>>::new();
        let drawn = placed.into_iter().map(|(place, mesh, entity)| {
            let (weights, joints) = oriel_animation::mesh_pose(world, entity);
            let used = meshes[&mesh].parts.iter().flat_map(|part| {
                let positions = part.posed(weights, &joints);
                part.indices.iter().map(move |&index| positions[index as usize])
            });
            let owner = (!weights.is_empty() || !joints.is_empty()).then_some(entity);
            (place, vertices.entry((mesh, owner)).or_insert_with(|| used.collect()).clone())
        });
        Ok(Subject(drawn.collect()))
    }
}

impl Drawn {
    fn shows_anything(&self) -> bool {
        let mut reader = png::Decoder::new(Cursor::new(&self.png)).read_info().expect("it was just written");
        while let Ok(Some(row)) = reader.next_row() {
            if row.data().chunks(4).any(|rgba| rgba[3] > 0) {
                return true;
            }
        }
        false
    }
}

/// Soft, colourless light from above, in which a material shows its own colour.
fn studio() -> EnvironmentLight {
    let grey = |level| Color::rgb(level, level, level);
    EnvironmentLight::default().with_zenith(grey(1.0)).with_horizon(grey(0.75)).with_ground(grey(0.25))
}

fn shown<T: Component>(world: &World) -> impl Iterator<Item = (Entity, &T)> {
    let with = world.entities().filter_map(|entity| Some((entity, world.try_get::<T>(entity)?)));
    with.filter(|(entity, _)| world.is_visible(*entity))
}
