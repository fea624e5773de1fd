//! The triangles of a scene that stand still, in that scene's space.
//!
//! Invariant: where a collider has a shape of its own, that stands for the meshes at and under its entity, as it does
//! for whatever walks there.

use std::{collections::BTreeMap, rc::Rc};

use oriel_assets::{BuiltinMesh, Mesh, Scene, SceneComponent, Topology};
use oriel_core::{
    Guid, Map, Place, Result, Value, at_most,
    math::{Affine3A, Quat, Vec3, vec3},
    schema::Schema,
};

use crate::link::Linker;

const MOST_TRIANGLES: u64 = 20_000_000;
const MOST_ENTITIES: u64 = 4_000_000;
/// What has one of these moves, or is asked to be left out.
const PASSING: [&str; 4] = ["NavIgnore", "NavAgent", "PathFollower", "CharacterController"];

type Schemas = BTreeMap<String, Schema>;

#[derive(Default)]
pub struct Geometry {
    pub triangles: Vec<[Vec3; 3]>,
    /// The built-in shapes among them, each with its own space from the scene's. Nothing walks inside those.
    pub solids: Vec<(BuiltinMesh, Affine3A)>,
}

/// A component's fields, with defaults for those that were not given.
pub struct Fields(pub Value);

/// Whether a scene's name for a component means this one of the engine's, and not a game's that hides it.
pub fn is_builtin(schemas: &Schemas, written: &str, name: &str) -> bool {
    written.strip_prefix("oriel.") == Some(name)
        || (written == name && schemas.get(name) == schemas.get(&format!("oriel.{name}")))
}

fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    value
        .as_array()
        .filter(|list| list.len() == N)
        .map(|list| std::array::from_fn(|at| list[at].as_f64().unwrap_or(0.0) as f32))
}

fn placed(position: &Value, rotation: &Value, scale: &Value) -> Affine3A {
    let (position, scale) =
        (numbers(position).map_or(Vec3::ZERO, Vec3::from), numbers(scale).map_or(Vec3::ONE, Vec3::from));
    Affine3A::from_scale_rotation_translation(
        scale,
        numbers(rotation).map_or(Quat::IDENTITY, Quat::from_array),
        position,
    )
}

impl Fields {
    pub fn new(schemas: &Schemas, name: &str, mut given: Map<String, Value>) -> Self {
        for field in schemas.get(&format!("oriel.{name}")).iter().flat_map(|schema| &schema.fields) {
            given.entry(&field.name).or_insert_with(|| field.default.clone());
        }
        Self(given.into())
    }

    pub fn number(&self, field: &str) -> f32 {
        self.0[field].as_f64().unwrap_or(0.0) as f32
    }

    pub fn vector(&self, field: &str, default: Vec3) -> Vec3 {
        numbers(&self.0[field]).map_or(default, Vec3::from)
    }

    fn asset(&self, field: &str) -> Option<Guid> {
        self.0[field].as_str().and_then(Guid::parse)
    }

    fn list(&self, field: &str) -> &[Value] {
        self.0[field].as_array().map_or(&[], Vec::as_slice)
    }
}

/// What an entity hands down to its descendants.
#[derive(Clone, Copy)]
struct Above {
    matrix: Affine3A,
    is_left_out: bool,
    meshes_count: bool,
}

/// An override, with the path that leads from its holder to the scene that is being walked.
type Override<'a> = (String, &'a (String, SceneComponent));

struct Walk<'a, 'b, 'c> {
    linker: &'a mut Linker<'b, 'c>,
    schemas: Rc<Schemas>,
    place: &'a Place,
    geometry: Geometry,
    meshes: BTreeMap<Guid, Vec<[Vec3; 3]>>,
    scenes: BTreeMap<Guid, Rc<Scene>>,
    entities: u64,
}

impl Geometry {
    /// Also gives where each of the scene's own entities is.
    pub fn of(
        scene: &Scene,
        linker: &mut Linker,
        place: &Place,
        colliders_only: bool,
    ) -> Result<(Self, Vec<Affine3A>)> {
        let (geometry, meshes, scenes, entities) = Default::default();
        let mut walk =
            Walk { schemas: linker.schemas.by_name.clone(), linker, place, geometry, meshes, scenes, entities };
        let top = Above { matrix: Affine3A::IDENTITY, is_left_out: false, meshes_count: !colliders_only };
        let matrices = walk.scene(scene, top, &[], 0)?;
        Ok((walk.geometry, matrices))
    }
}

impl Walk<'_, '_, '_> {
    fn scene(&mut self, scene: &Scene, top: Above, overrides: &[Override], depth: u64) -> Result<Vec<Affine3A>> {
        self.entities += scene.entities.len() as u64;
        at_most("entities under a navigation mesh", self.entities, MOST_ENTITIES)?;
        at_most("levels of nested scenes", depth, 64)?;
        let (mut done, schemas) = (Vec::<(Above, String)>::new(), self.schemas.clone());
        for entity in &scene.entities {
            let (mut own, before) = entity.parent.map_or((top, ""), |at| (done[at as usize].0, &done[at as usize].1));
            let path = if overrides.is_empty() { String::new() } else { format!("{before}/{}", entity.name) };
            let means = |(above, (end, _)): &&Override| format!("{above}{path}").ends_with(&format!("/{end}"));
            let written: Vec<_> =
                entity.components.iter().chain(overrides.iter().filter(means).map(|it| &it.1.1)).collect();
            let component = |name: &str| {
                let mut all = written.iter().filter(|it| is_builtin(&schemas, &it.name, name)).peekable();
                all.peek()?;
                Some(Fields::new(&schemas, name, all.flat_map(|it| it.fields.clone()).collect()))
            };
            if let Some(Fields(it)) = component("Transform") {
                own.matrix *= placed(&it["position"], &it["rotation"], &it["scale"]);
            }
            let collider = component("Collider");
            own.is_left_out |= PASSING.iter().any(|name| component(name).is_some())
                || component("RigidBody").is_some_and(|body| body.0["kind"] != "fixed");
            if !own.is_left_out {
                if let Some(collider) = collider {
                    own.meshes_count = collider.0["sensor"] != true && !self.collider(&collider, own.matrix)?;
                }
                if let Some(mesh) =
                    component("MeshRenderer").and_then(|it| it.asset("mesh")).filter(|_| own.meshes_count)
                {
                    self.copies(mesh, own.matrix, component("Instances"))?;
                }
                let nested = Some(entity.scene.guid()).filter(|guid| !guid.is_none());
                if let Some(nested) = nested.or(component("SceneInstance").and_then(|it| it.asset("scene"))) {
                    // Those from further out come last, and so win.
                    let outer = overrides.iter().map(|(above, it)| (format!("{above}{path}"), *it));
                    let inner: Vec<_> = entity.overrides.iter().map(|it| (String::new(), it)).chain(outer).collect();
                    let nested = self.nested(nested)?;
                    self.scene(&nested, own, &inner, depth + 1)?;
                }
            }
            done.push((own, path));
        }
        Ok(done.into_iter().map(|it| it.0.matrix).collect())
    }

    /// The name that the scene has for an asset, which needs no project to be found by, or else its GUID.
    fn name(&self, guid: Guid) -> String {
        let named = self.linker.links.assets.iter().find(|(_, link)| link.target.guid == guid);
        named.map_or(guid.to_string(), |(name, _)| name.clone())
    }

    fn nested(&mut self, guid: Guid) -> Result<Rc<Scene>> {
        if !self.scenes.contains_key(&guid) {
            let (_, scene) = self.linker.load(&self.name(guid), self.place)?;
            self.scenes.insert(guid, Rc::new(scene));
        }
        Ok(self.scenes[&guid].clone())
    }

    fn copies(&mut self, mesh: Guid, matrix: Affine3A, instances: Option<Fields>) -> Result<()> {
        let Some(instances) = instances else { return self.mesh(mesh, matrix) };
        let mut rows = instances.list("positions").iter().enumerate();
        rows.try_for_each(|(row, at)| {
            self.mesh(mesh, matrix * placed(at, &instances.0["rotations"][row], &instances.0["scales"][row]))
        })
    }

    fn mesh(&mut self, guid: Guid, matrix: Affine3A) -> Result<()> {
        let builtin = BuiltinMesh::ALL.into_iter().find(|mesh| mesh.handle().guid() == guid);
        if !self.meshes.contains_key(&guid) {
            let mesh: Mesh = match builtin {
                Some(builtin) => builtin.mesh(),
                None => self.linker.load(&self.name(guid), self.place)?.1,
            };
            // What is skinned is a character.
            let parts =
                mesh.parts.iter().filter(|part| part.topology == Topology::Triangles && part.influences.is_empty());
            let triangles = parts.flat_map(|part| {
                part.indices.as_chunks::<3>().0.iter().map(|it| it.map(|at| part.positions[at as usize]))
            });
            self.meshes.insert(guid, triangles.collect());
        }
        self.geometry.solids.extend(builtin.map(|shape| (shape, matrix.inverse())));
        self.geometry.add(self.meshes[&guid].iter().copied(), matrix)
    }

    /// Adds a collider's shape, and says whether it has one that is not that of its entity's meshes.
    fn collider(&mut self, collider: &Fields, matrix: Affine3A) -> Result<bool> {
        let matrix = matrix * placed(&collider.0["offset"], &collider.0["rotation"], &Value::Null);
        let (size, across) = (collider.vector("size", Vec3::ONE), collider.number("radius") * 2.0);
        let points = || collider.list("points").iter().filter_map(numbers).map(Vec3::from);
        let (shape, middle, size) = match (collider.0["shape"].as_str().unwrap_or("cuboid"), collider.asset("mesh")) {
            ("cuboid", _) => (BuiltinMesh::Cube, Vec3::ZERO, size),
            ("ball", _) => (BuiltinMesh::Sphere, Vec3::ZERO, Vec3::splat(across)),
            ("capsule" | "cylinder" | "cone", _) => {
                (BuiltinMesh::Cylinder, Vec3::ZERO, vec3(across, collider.number("height"), across))
            }
            ("heightField", _) => {
                return self.geometry.add(terrain(collider), matrix * Affine3A::from_scale(size)).map(|()| true);
            }
            (_, mesh) => match (points().reduce(Vec3::min).zip(points().reduce(Vec3::max)), mesh) {
                (Some((least, most)), _) => (BuiltinMesh::Cube, least.midpoint(most), most - least),
                (None, Some(mesh)) => return self.mesh(mesh, matrix).map(|()| true),
                (None, None) => return Ok(false),
            },
        };
        let matrix = matrix * Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, middle);
        self.mesh(shape.handle().guid(), matrix).map(|()| true)
    }
}

impl Geometry {
    fn add(&mut self, triangles: impl IntoIterator<Item = [Vec3; 3]>, matrix: Affine3A) -> Result<()> {
        let is_mirrored = matrix.matrix3.determinant() < 0.0;
        let placed = triangles.into_iter().map(|it| it.map(|point| matrix.transform_point3(point)));
        let finite = placed.filter(|it| it.iter().all(|point| point.is_finite()));
        self.triangles.extend(finite.map(|[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] }));
        at_most("triangles under a navigation mesh", self.triangles.len(), MOST_TRIANGLES)
    }
}

/// A height field's triangles, one unit across.
fn terrain(collider: &Fields) -> Vec<[Vec3; 3]> {
    let heights = collider.list("heights");
    let columns =
        Some(collider.number("columns") as usize).filter(|&given| given > 0).unwrap_or(heights.len().isqrt()).max(2);
    let rows = heights.len() / columns;
    let point = |column: usize, row: usize| {
        let height = heights[row * columns + column].as_f64().unwrap_or(0.0) as f32;
        vec3(column as f32 / (columns - 1) as f32 - 0.5, height, row as f32 / (rows - 1) as f32 - 0.5)
    };
    let squares = (1..rows).flat_map(|z| (1..columns).map(move |x| (x, z)));
    let halves = |(x, z)| {
        [[point(x - 1, z - 1), point(x - 1, z), point(x, z - 1)], [point(x, z - 1), point(x - 1, z), point(x, z)]]
    };
    squares.flat_map(halves).collect()
}
