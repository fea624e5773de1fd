//! What a view remembers from frame to frame, and when it is drawn.
//!
//! Invariant: an exact frame owes nothing to earlier ones. It drops history, and is drawn again and again until its
//! temporal effects have settled. Only a held view keeps its picture through one.

use oriel_core::math::{Mat4, Vec2, Vec3, vec2};
use oriel_frame::channels::View;
use oriel_gpu::{Buffer, BufferUsages, Texture, TextureDesc};

use crate::{
    graph::{Gate, Graph},
    scene::Scene,
};

/// The frames after which the jitter of a live picture repeats.
const JITTERS: u32 = 16;

/// One drawing of a frame.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Round {
    /// The only one of a frame that is not exact.
    #[default]
    Live,
    /// One of an exact frame that others follow.
    Settling,
    /// The last of an exact frame. It has no jitter, so that surveys and overlays land on whole pixels.
    Settled,
}

#[derive(Default)]
pub struct History {
    pub round: Round,
    /// How many frames its effects take to settle.
    pub settles: u32,
    /// The width in pixels that its jitter spreads over, or 0.
    pub spread: f32,
    /// Open while it is to be drawn.
    pub due: Gate,
    /// Open while an instance has moved in this frame or the last.
    pub stirred: Gate,
    /// The frames drawn since history was dropped.
    frames: u32,
    /// The last frame's eye, matrix and time.
    last: (Vec3, Mat4, f32),
    /// The last two values of [`Scene::moves`] that it was drawn with.
    moves: [u64; 2],
    /// The request that its held picture answers.
    answered: Option<u32>,
    kept: Kept,
    /// What the last graph kept, and this one has not asked for yet.
    spare: Kept,
}

#[derive(Default)]
struct Kept {
    textures: Vec<Texture>,
    buffers: Vec<(&'static str, Buffer)>,
}

/// What the view's uniform says of time.
pub struct Step {
    pub last_clip_from_eye: Mat4,
    pub jitter: Vec2,
    pub frame: u32,
    pub delta: f32,
}

impl History {
    /// The next frame starts afresh.
    pub fn forget(&mut self) {
        self.frames = 0;
    }

    /// Starts a new graph, whose effects say anew what they need.
    pub fn begin(&mut self) {
        (self.spare, self.settles, self.spread) = (std::mem::take(&mut self.kept), 1, 0.0);
    }

    /// Frees what the new graph did not ask for.
    pub fn end(&mut self) {
        self.spare = Kept::default();
    }

    /// A texture that lives for as long as each graph asks for it. A new one drops history.
    pub fn texture(&mut self, graph: &mut Graph, desc: TextureDesc) -> Texture {
        let known = self.kept.textures.iter().chain(&self.spare.textures).find(|known| *known.desc() == desc).cloned();
        if known.is_none() {
            (self.frames, self.answered) = (0, None);
        }
        let texture = known.unwrap_or_else(|| graph.gpu.texture(desc));
        graph.keep(&texture);
        self.kept.textures.push(texture.clone());
        texture
    }

    /// Likewise, a storage buffer.
    pub fn buffer(&mut self, graph: &mut Graph, name: &'static str, bytes: u64) -> Buffer {
        let mut all = self.kept.buffers.iter().chain(&self.spare.buffers);
        let known = all.find(|known| known.0 == name && known.1.size() == bytes).map(|known| known.1.clone());
        if known.is_none() {
            self.forget();
        }
        let buffer = known.unwrap_or_else(|| graph.gpu.buffer(name, bytes, BufferUsages::STORAGE));
        graph.keep_buffer(&buffer);
        self.kept.buffers.push((name, buffer.clone()));
        buffer
    }

    /// Decides whether the view is drawn in this frame. A picture that lacks an asset is not held.
    pub fn decide(&mut self, view: &View, is_whole: bool) {
        self.due.set(view.held.is_none() || view.held != self.answered);
        if view.held.is_some() && self.due.get() {
            self.forget();
        }
        self.answered = view.held.filter(|_| is_whole || !self.due.get());
    }

    /// A held picture is drawn again.
    pub fn release(&mut self) {
        self.answered = None;
    }

    /// Moves on by a frame.
    pub fn step(&mut self, eye: Vec3, clip_from_eye: Mat4, scene: &Scene) -> Step {
        let (frame, now) = (self.frames, (eye, clip_from_eye, scene.time));
        let last = std::mem::replace(&mut self.last, now);
        let (last_eye, last_matrix, time) = if frame == 0 { now } else { last };
        self.frames = frame.wrapping_add(1);
        self.stirred.set(frame < 2 || self.moves[0] != scene.moves);
        self.moves = [self.moves[1], scene.moves];
        let nth = if self.round == Round::Live { frame % JITTERS } else { frame + 1 };
        let jitter = (sobol(nth) + 0.5).fract() - 0.5;
        Step {
            last_clip_from_eye: last_matrix * Mat4::from_translation(eye - last_eye),
            jitter: if self.round == Round::Settled { Vec2::ZERO } else { jitter * self.spread },
            frame,
            delta: (scene.time - time).max(0.0),
        }
    }
}

/// Sobol's points. The first two, four, eight and so on are evenly spread over a square, and along each of its sides.
fn sobol(nth: u32) -> Vec2 {
    let directions = std::iter::successors(Some(1u32 << 31), |it| Some(it ^ it >> 1));
    let y = (0..16).zip(directions).fold(0, |y, (bit, direction)| y ^ (direction * (nth >> bit & 1)));
    vec2(nth.reverse_bits() as f32, y as f32) / u32::MAX as f32
}
