//! The scenes of the render benchmark, as plain numbers.
//!
//! Invariant: Oriel's program and Bevy's both compile this file, so they draw and count the same things.

use std::{env, fs, path::PathBuf};

/// Radians per frame.
pub const CAMERA_TURN: f32 = 0.003;
/// Radians per frame.
pub const CUBE_TURN: f32 = 0.01;
pub const FOV_DEGREES: f32 = 45.0;
pub const NEAR: f32 = 0.1;
pub const FAR: f32 = 1000.0;
pub const EV100: f32 = 10.0;
/// Lights the faces that the camera sees, both in its first frame and in its last.
pub const SUN_DIRECTION: [f32; 3] = [-0.7, -0.5, -0.5];
pub const SUN_LUX: f32 = 3000.0;
pub const LAMP_CANDELA: f32 = 20_000.0;
/// Metres.
pub const LAMP_RANGE: f32 = 8.0;
pub const MATERIALS: usize = 64;
/// Metres between cubes.
const SPACING: f32 = 4.0;

/// What the runner asks for, as the program's first argument in JSON.
#[derive(Clone)]
pub struct Workload {
    pub cubes: usize,
    pub spin: bool,
    pub lamps: usize,
    pub size: [u32; 2],
    pub warmup: u64,
    pub frames: u64,
    /// Where to save the last frame.
    pub picture: PathBuf,
}

/// One of the materials.
pub struct Surface {
    pub linear_rgb: [f32; 3],
    pub metallic: f32,
    pub roughness: f32,
}

impl Workload {
    pub fn from_arguments() -> Self {
        let text = env::args().nth(1).expect("`./x bench render` gives this program its workload");
        let json: serde_json::Value = serde_json::from_str(&text).expect("the workload is JSON");
        let whole = |key: &str| json[key].as_u64().unwrap_or_else(|| panic!("the workload has `{key}`"));
        Self {
            cubes: whole("cubes") as usize,
            spin: json["spin"] == true,
            lamps: whole("lamps") as usize,
            size: [whole("width") as u32, whole("height") as u32],
            warmup: whole("warmup"),
            frames: whole("frames"),
            picture: json["picture"].as_str().expect("the workload has `picture`").into(),
        }
    }

    /// Each cube's position and material. The origin, where the camera is, lies between cubes.
    pub fn cubes(&self) -> impl ExactSizeIterator<Item = ([f32; 3], usize)> + use<> {
        let side = (1..).find(|side| side * side * side >= self.cubes).expect("some side is long enough");
        (0..self.cubes).map(move |index| {
            let cell = [index % side, index / (side * side), index / side % side];
            (cell.map(|cell| (cell as f32 - (side / 2) as f32 + 0.5) * SPACING), index % MATERIALS)
        })
    }

    /// Each point light's position, spread evenly through an 80 m cube.
    pub fn lamps(&self) -> impl Iterator<Item = [f32; 3]> + use<> {
        (1..=self.lamps).map(|index| spread(index).map(|part| (part - 0.5) * 80.0))
    }
}

pub fn surface(index: usize) -> Surface {
    Surface {
        linear_rgb: spread(index).map(|part| 0.05 + 0.85 * part),
        metallic: if index % 4 == 3 { 1.0 } else { 0.0 },
        roughness: 0.3 + 0.1 * (index / 8) as f32,
    }
}

/// A sequence that fills the unit cube evenly: multiples of the inverse powers of the root of x⁴ = x + 1.
fn spread(index: usize) -> [f32; 3] {
    [0.819_172_5, 0.671_043_6, 0.549_700_5].map(|step: f32| (index as f32 * step).fract())
}

/// The processor time that all of this process's threads have used, where the system tells.
pub fn cpu_seconds() -> Option<f64> {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let user_and_system = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    user_and_system.map(|ticks| Some(ticks.parse::<f64>().ok()? / TICKS_PER_SECOND)).sum()
}

/// The mean red, green and blue of each cell of a coarse grid, by which the runner checks that two pictures agree.
pub fn thumbnail(pixels: &[u8], [width, height]: [u32; 2]) -> Vec<u8> {
    const GRID: [usize; 2] = [48, 27];
    let (width, height) = (width as usize, height as usize);
    let mut cells = vec![([0; 3], 0); GRID[0] * GRID[1]];
    for (index, pixel) in pixels.chunks(pixels.len() / (width * height)).enumerate() {
        let (sums, count) = &mut cells[index / width * GRID[1] / height * GRID[0] + index % width * GRID[0] / width];
        sums.iter_mut().zip(pixel).for_each(|(sum, &value)| *sum += usize::from(value));
        *count += 1;
    }
    cells.iter().flat_map(|(sums, count)| sums.map(|sum| (sum / count) as u8)).collect()
}
