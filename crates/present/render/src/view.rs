//! What belongs to one view.
//!
//! Invariant: shaders work in *eye space*, the world's axes with the eye at the origin, so a scene far from the
//! origin does not tremble. Depth is reversed: 1 at the near plane and 0 at the far one.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use oriel_core::{
    Color, Result, codes,
    math::{Mat3, Mat4, Vec2, Vec3, Vec4, cos, sin, tan, vec3, vec4},
};
use oriel_frame::channels::{Lens, View};
use oriel_gpu::{Buffer, BufferUsages, Gpu, TextureFormat};

use crate::{
    history::{History, Round},
    passes::{blend::Blended, captures, clusters::Grid, cull::Culling, depth_desc, environment::Ambient, sprites},
    scene::{
        MAX_SUNS, Scene,
        plan::{Plan, Run},
    },
};

/// The state of one view, kept for as long as its id is.
pub struct ViewState {
    pub id: u64,
    pub uniform: Buffer,
    pub culling: Culling,
    pub blended: Option<Blended>,
    pub sprites: Option<sprites::SpritePass>,
    pub history: History,
}

/// `View` in `view.wgsl`, which says what each field is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniform {
    clip_from_eye: Mat4,
    planes: [Vec4; 6],
    right: Vec3,
    near: f32,
    up: Vec3,
    far: f32,
    back: Vec3,
    perspective: f32,
    eye: Vec3,
    exposure: f32,
    size: [f32; 2],
    half_size: [f32; 2],
    background: Color,
    grid: [u32; 3],
    cluster_stride: u32,
    tile_shift: u32,
    point_lights: u32,
    sun_count: u32,
    time: f32,
    ambient_turn: [f32; 2],
    ambient_scale: f32,
    air_start: f32,
    items: u32,
    runs: u32,
    batches: u32,
    depth_step: f32,
    last_clip_from_eye: Mat4,
    jitter: Vec2,
    shift: Vec2,
    frame: u32,
    still: f32,
    delta: f32,
    layers: u32,
    history: f32,
    lod_bias: f32,
    keeps_levels: f32,
    ladders: u32,
    suns: [[Vec4; 2]; MAX_SUNS],
}

pub const UNIFORM_BYTES: u64 = size_of::<Uniform>() as u64;

/// A view's geometry for a picture of some size.
pub struct Frustum {
    eye: Vec3,
    clip_from_eye: Mat4,
    /// A point `p` of eye space is inside when `plane.dot(p.extend(1.0)) >= 0.0` for all of them.
    planes: [Vec4; 6],
    half_size: [f32; 2],
    shift: Vec2,
    layers: u32,
    is_flat: bool,
    lod_bias: f32,
}

/// Refuses a view that has no frustum, or no light.
pub fn check(view: &View) -> Result<()> {
    let (lens_opens, nearest) = match view.lens {
        Lens::Perspective(angle) => (angle > 0.0 && angle < PI, 0.0),
        Lens::Orthographic(height) => (height > 0.0 && height.is_finite(), f32::NEG_INFINITY),
    };
    let wanted = if !lens_opens {
        "a field of view between 0 and 180 degrees, or a height above 0"
    } else if !(nearest < view.near && view.near < view.far && view.far.is_finite()) {
        "`near` below a finite `far`, and above 0 in perspective"
    } else if !(view.position.is_finite() && view.rotation.length().is_normal()) {
        "a finite position and rotation"
    } else if !(view.exposure > 0.0 && view.exposure.is_finite()) {
        "a finite exposure above 0"
    } else {
        return Ok(());
    };
    let View { position, lens, near, far, exposure, .. } = view;
    let found = format!("{lens:?} at {position}, near {near}, far {far}, exposure {exposure}");
    Err(codes::InvalidValue { field: "Camera".into(), wanted: wanted.into(), found }.into())
}

impl Frustum {
    pub fn new(view: &View, [width, height]: [u32; 2]) -> Self {
        let (near, far) = (view.near, view.far);
        let depth = far - near;
        let (half_height, z, w) = match view.lens {
            Lens::Perspective(angle) => {
                (tan(angle / 2.0), vec4(0.0, 0.0, near / depth, near * (far / depth)), Vec4::NEG_Z)
            }
            Lens::Orthographic(height) => (height / 2.0, vec4(0.0, 0.0, 1.0 / depth, far / depth), Vec4::W),
        };
        let (shift, half_width) = match view.opening {
            Some(opening) => (opening.shift, half_height * opening.aspect),
            None => (Vec2::ZERO, half_height * width as f32 / height as f32),
        };
        let (x, y) = (vec4(1.0, 0.0, shift.x, 0.0) / half_width, vec4(0.0, 1.0, shift.y, 0.0) / half_height);
        let (lens, half_size) = (Mat4::from_cols(x, y, z, w).transpose(), [half_width, half_height]);
        let clip_from_eye = lens * Mat4::from_quat(view.rotation.normalize().inverse());
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_eye.row(row));
        let planes = [w + x, w - x, w + y, w - y, w - z, z];
        let (is_flat, View { layers, lod_bias, .. }) = (matches!(view.lens, Lens::Orthographic(_)), *view);
        Self { eye: view.position, clip_from_eye, planes, half_size, shift, layers, is_flat, lod_bias }
    }

    /// How far right and up it reaches on either side of its axis: in perspective, at a distance of one.
    pub fn reach(&self) -> Vec2 {
        Vec2::from(self.half_size) + self.shift.abs()
    }

    /// Whether any of a box may be inside. Its centre is in eye space, and it reaches `extents` along each of `axes`.
    pub fn meets(&self, centre: Vec3, axes: Mat3, extents: Vec3) -> bool {
        let reach = |plane: &Vec4| axes.mul_transpose_vec3(plane.truncate()).abs().dot(extents);
        self.planes.iter().all(|plane| plane.dot(centre.extend(1.0)) + reach(plane) >= 0.0)
    }

    /// The middle, in eye space, of a run's part under this transform, unless it is outside, in no layer seen or of
    /// another level of detail.
    pub fn centre_of(&self, plan: &Plan, run: &Run, [x, y, z, position]: [Vec3; 4]) -> Option<Vec3> {
        let span = |at: Vec3| self.half_size[1] * if self.is_flat { 1.0 } else { at.length() } * self.lod_bias;
        if plan.ladders.get(run.ladder).is_some_and(|it| it.level([x, y, z, position - self.eye], span) != run.level) {
            return None;
        }
        let axes = Mat3::from_cols(x, y, z);
        let centre = axes * run.centre + (position - self.eye);
        let reach = |normal| axes.mul_transpose_vec3(normal).abs().dot(run.extents);
        let is_inside = |plane: &Vec4| plane.dot(centre.extend(1.0)) + reach(plane.truncate()) >= 0.0;
        (run.layers & self.layers != 0 && (run.is_unbounded() || self.planes.iter().all(is_inside))).then_some(centre)
    }
}

impl ViewState {
    pub fn new(gpu: &Gpu, id: u64) -> Self {
        let uniform = gpu.buffer("view", UNIFORM_BYTES, BufferUsages::UNIFORM);
        Self { id, uniform, culling: Culling::new(gpu), blended: None, sprites: None, history: History::default() }
    }

    /// Uploads this frame's values.
    pub fn update(&mut self, gpu: &Gpu, view: &View, size: [u32; 2], scene: &Scene, ambient: &Ambient) {
        let (frustum, grid) = (Frustum::new(view, size), Grid::new(size, scene));
        let [right, up, back] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| view.rotation.normalize() * axis);
        let environment = scene.environment.filter(|_| ambient.is_there());
        let turn = environment.map_or(0.0, |environment| environment.rotation);
        let mut suns = [[Vec4::ZERO; 2]; MAX_SUNS];
        for (row, sun) in suns.iter_mut().zip(&scene.suns) {
            *row = [-sun.direction.normalize_or_zero(), Vec3::from(sun.illuminance) * view.exposure]
                .map(|xyz| xyz.extend(0.0));
        }
        let is_fixed = depth_desc(gpu, scene, size).format == TextureFormat::Depth24PlusStencil8;
        let step = self.history.step(view.position, frustum.clip_from_eye, scene);
        let nudge = vec3(step.jitter.x / size[0] as f32, -step.jitter.y / size[1] as f32, 0.0) * 2.0;
        let uniform = Uniform {
            clip_from_eye: Mat4::from_translation(nudge) * frustum.clip_from_eye,
            planes: frustum.planes,
            right,
            near: view.near,
            up,
            far: view.far,
            back,
            perspective: f32::from(matches!(view.lens, Lens::Perspective(_))),
            eye: view.position,
            exposure: view.exposure,
            size: size.map(|side| side as f32),
            half_size: frustum.half_size,
            background: view.background,
            grid: grid.cells,
            cluster_stride: grid.stride,
            tile_shift: grid.tile.ilog2(),
            point_lights: scene.lights.table.rows().len() as u32,
            sun_count: scene.suns.len() as u32,
            time: scene.time,
            ambient_turn: [cos(turn), sin(turn)],
            ambient_scale: environment.map_or(0.0, |environment| environment.luminance * view.exposure),
            air_start: view.opening.map_or(0.0, |_| view.near),
            items: scene.plan.solid_items(),
            runs: scene.plan.solid_runs as u32,
            batches: scene.plan.solid_batches as u32,
            depth_step: if is_fixed { f32::EPSILON } else { 1e-12 },
            last_clip_from_eye: step.last_clip_from_eye,
            jitter: step.jitter,
            shift: frustum.shift,
            frame: step.frame,
            still: f32::from(self.history.round != Round::Live),
            delta: step.delta,
            layers: view.layers,
            history: f32::from(step.frame > 0),
            lod_bias: view.lod_bias,
            // Captures share their state, so what it holds is another's.
            keeps_levels: f32::from(step.frame > 0 && self.history.round == Round::Live && self.id != captures::VIEW),
            ladders: scene.plan.ladders.next() - 1,
            suns,
        };
        gpu.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&uniform));
        if let Some((pass, all)) = self.sprites.as_mut().zip(scene.sprites.as_deref()).filter(|_| sprites::MAY_MEET) {
            pass.update(gpu, all, view, &frustum);
        }
        if let Some(blended) = &mut self.blended {
            blended.sort(gpu, view, &frustum, scene);
        }
    }
}
