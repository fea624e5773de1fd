//! The meshes that every game has. Each is centred and one unit across.

use std::f32::consts::{PI, TAU};

use oriel_core::{
    Guid, Handle,
    math::{Vec2, Vec3, cos, sin, vec2, vec3},
};

use crate::{Mesh, MeshPart};

/// A mesh that needs no file. Scenes name one as `builtin:cube`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuiltinMesh {
    /// Each face has the whole UV square.
    Cube,
    /// Its poles are on Y.
    Sphere,
    /// Its axis is Y.
    Cylinder,
    /// Faces +Z.
    Quad,
    /// Faces +Z and points to +Y.
    Triangle,
}

const SEGMENTS: u32 = 48;

impl BuiltinMesh {
    /// All of them.
    pub const ALL: [Self; 5] = [Self::Cube, Self::Sphere, Self::Cylinder, Self::Quad, Self::Triangle];

    /// Its name in a scene file.
    pub fn name(self) -> &'static str {
        ["builtin:cube", "builtin:sphere", "builtin:cylinder", "builtin:quad", "builtin:triangle"][self as usize]
    }

    /// Its handle, the same in every game.
    pub fn handle(self) -> Handle<Mesh> {
        Handle::new(Guid::NONE.derive(self.name()))
    }

    /// Makes its geometry.
    pub fn mesh(self) -> Mesh {
        let mut part = MeshPart::default();
        let around = |u: f32| (vec3(-sin(u * TAU), 0.0, -cos(u * TAU)), vec3(-cos(u * TAU), 0.0, sin(u * TAU)));
        match self {
            Self::Cube => {
                let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
                for (normal, right) in [(x, -z), (-x, z), (y, x), (-y, x), (z, x), (-z, -x)] {
                    square(&mut part, normal * 0.5, normal, right);
                }
            }
            Self::Quad => square(&mut part, Vec3::ZERO, Vec3::Z, Vec3::X),
            Self::Triangle => {
                for uv in [vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(0.5, 0.0)] {
                    vertex(&mut part, (vec3(uv.x - 0.5, 0.5 - uv.y, 0.0), Vec3::Z, Vec3::X, uv));
                }
                part.indices.extend([0, 1, 2]);
            }
            Self::Sphere => grid(&mut part, SEGMENTS, SEGMENTS / 2, |uv| {
                let (out, along) = around(uv.x);
                let normal = out * sin(uv.y * PI) + Vec3::Y * cos(uv.y * PI);
                (normal * 0.5, normal, along, uv)
            }),
            Self::Cylinder => {
                grid(&mut part, SEGMENTS, 1, |uv| {
                    let (out, along) = around(uv.x);
                    (out * 0.5 + Vec3::Y * (0.5 - uv.y), out, along, uv)
                });
                for side in [1.0, -1.0] {
                    grid(&mut part, SEGMENTS, 1, |uv| {
                        let rim = around(uv.x).0 * 0.5 * if side > 0.0 { uv.y } else { 1.0 - uv.y };
                        (rim + Vec3::Y * side * 0.5, Vec3::Y * side, Vec3::X, vec2(rim.x, rim.z * side) + 0.5)
                    });
                }
            }
        }
        part.into()
    }
}

impl From<BuiltinMesh> for Handle<Mesh> {
    fn from(mesh: BuiltinMesh) -> Self {
        mesh.handle()
    }
}

/// Position, normal, tangent and UV.
type Vertex = (Vec3, Vec3, Vec3, Vec2);

fn vertex(part: &mut MeshPart, (position, normal, tangent, uv): Vertex) {
    part.positions.push(position);
    part.normals.push(normal);
    part.tangents.push(tangent.extend(1.0));
    part.uv0.push(uv);
}

fn square(part: &mut MeshPart, centre: Vec3, normal: Vec3, right: Vec3) {
    let up = normal.cross(right);
    grid(part, 1, 1, |uv| (centre + right * (uv.x - 0.5) + up * (0.5 - uv.y), normal, right, uv));
}

/// Adds a surface over the unit square, seen from the front with U to the right and V down.
fn grid(part: &mut MeshPart, columns: u32, rows: u32, at: impl Fn(Vec2) -> Vertex) {
    let first = part.positions.len() as u32;
    for row in 0..=rows {
        for column in 0..=columns {
            vertex(part, at(vec2(column as f32 / columns as f32, row as f32 / rows as f32)));
        }
    }
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let top = first + row * (columns + 1) + column;
        let bottom = top + columns + 1;
        for triangle in [[top, bottom, top + 1], [top + 1, bottom, bottom + 1]] {
            // At a pole, or the centre of a cap, one of the two has no area.
            let [a, b, c] = triangle.map(|index| part.positions[index as usize]);
            if (b - a).cross(c - a).length() > 1e-6 {
                part.indices.extend(triangle);
            }
        }
    }
}
