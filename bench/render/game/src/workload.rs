//! The scenes of the render benchmarks, as plain numbers.
//!
//! Invariant: Oriel's game and Bevy's both compile this file. `workload.ts` has the same numbers, or the pictures differ.

use std::fs;

use super::Value;

/// Radians per frame.
pub const CAMERA_TURN: f32 = 0.003;
/// Radians per frame.
pub const TURN: f32 = 0.01;
pub const FOV_DEGREES: f32 = 45.0;
pub const NEAR: f32 = 0.1;
pub const FAR: f32 = 1000.0;
pub const EV100: f32 = 10.0;
/// Lights the faces that the camera sees, both in its first frame and in its last.
pub const SUN_DIRECTION: [f32; 3] = [-0.7, -0.5, -0.5];
pub const SUN_LUX: f32 = 3000.0;
/// Metres.
pub const LAMP_RANGE: f32 = 8.0;
/// Metres.
pub const SHADOW_DISTANCE: f32 = 150.0;
pub const SHADOW_SIDE: u32 = 2048;
pub const FOX_SCALE: f32 = 0.02;
/// Pixels.
pub const SPRITE_SIDE: f32 = 8.0;
/// Metres between objects.
const SPACING: f32 = 4.0;

/// A row of `workloads.py`.
#[derive(Clone)]
pub struct Workload {
    pub kind: String,
    pub count: usize,
    /// How many materials or meshes are used in turn.
    pub looks: usize,
    /// One object in this many moves; with 0, none.
    every: usize,
    lamps: usize,
    pub candela: f32,
    pub shadows: bool,
    pub size: [u32; 2],
    pub warmup: u64,
    pub frames: u64,
}

impl Workload {
    pub fn new(row: &Value) -> Self {
        let whole = |key: &str| row[key].as_u64().unwrap_or_default();
        Self {
            kind: row["kind"].as_str().unwrap_or_default().into(),
            count: whole("count") as usize,
            looks: whole("looks") as usize,
            every: whole("every") as usize,
            lamps: whole("lamps") as usize,
            candela: whole("candela") as f32,
            shadows: row["shadows"] == true,
            size: [whole("width") as u32, whole("height") as u32],
            warmup: whole("warmup"),
            frames: whole("frames"),
        }
    }

    /// The number and position of each object that moves, or of each that does not. The origin, where the camera is,
    /// lies between them.
    pub fn objects(&self, moving: bool) -> impl Iterator<Item = (usize, [f32; 3])> + use<> {
        let side = (1..).find(|side| side * side * side >= self.count).expect("some side is long enough");
        let every = self.every;
        (0..self.count).filter(move |index| (index.checked_rem(every) == Some(0)) == moving).map(move |index| {
            let cell = [index % side, index / (side * side), index / side % side];
            (index, cell.map(|cell| (cell as f32 - (side / 2) as f32 + 0.5) * SPACING))
        })
    }

    /// Each point light's position, spread evenly through an 80 m cube.
    pub fn lamps(&self) -> impl Iterator<Item = [f32; 3]> + use<> {
        (1..=self.lamps).map(|index| spread(index).map(|part| (part - 0.5) * 80.0))
    }

    /// Each sprite's position and its velocity, in pixels from the middle and a frame, and its colour.
    pub fn sprites(&self) -> impl Iterator<Item = ([f32; 3], [f32; 2], [f32; 3])> + use<> {
        let ([width, height], count) = (self.size.map(|side| side as f32), self.count);
        (0..count).map(move |index| {
            let [x, y, turn] = spread(index);
            let (position, (sin, cos)) = ([(x - 0.5) * width, (y - 0.5) * height], (turn * 100.0).sin_cos());
            ([position[0], position[1], index as f32 / count as f32], [cos / 2.0, sin / 2.0], [x, y, turn])
        })
    }
}

/// Moves along one side of the picture, and comes back in at its other end.
pub fn drift(position: &mut f32, velocity: f32, side: u32) {
    *position += velocity;
    if position.abs() > side as f32 / 2.0 {
        *position -= (side as f32).copysign(*position);
    }
}

/// The seconds into its clip at which a fox starts.
pub fn clip_start(index: usize) -> f32 {
    spread(index)[0]
}

/// A sequence that fills the unit cube evenly: multiples of the inverse powers of the root of x⁴ = x + 1.
pub fn spread(index: usize) -> [f32; 3] {
    [0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9].map(|step: f64| (index as f64 * step).fract() as f32)
}

/// The processor time that all of this process's threads have used, where the system tells.
pub fn cpu_seconds() -> Option<f64> {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let user_and_system = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    user_and_system.map(|ticks| Some(ticks.parse::<f64>().ok()? / TICKS_PER_SECOND)).sum()
}
