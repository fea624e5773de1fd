//! A model's meshes: completed, measured, and given levels of detail.

use meshopt::{SimplifyOptions, VertexDataAdapter};
use oriel_assets::{Cooked, Mesh, MeshPart, Reach, Topology, shading};
use oriel_core::{Handle, Result, json, math::Affine3A};
use rayon::prelude::*;

use crate::{
    geometry::{self, Bounds},
    import::{Import, keys::Keys, malformed},
};

const HYSTERESIS: f32 = 0.1;

/// A mesh as its file has it.
#[derive(Clone, Default)]
pub struct Draft {
    pub name: String,
    pub mesh: Mesh,
    /// For each part, the UV set that its tangents follow.
    pub uv_sets: Vec<u32>,
    /// Its coarser meshes, and the coverage under which each is drawn.
    pub lods: Vec<(usize, f32)>,
    /// Whether it is a coarser level or a copy of another, and so not counted.
    pub repeat: bool,
}

/// A mesh that has been added to the import.
#[derive(Clone, Copy)]
pub struct Added {
    pub handle: Handle<Mesh>,
    pub bounds: Bounds,
}

/// One of the model's own meshes.
pub struct Modelled {
    added: Added,
    /// Its parts, if it can be deformed.
    deformable: Vec<MeshPart>,
}

impl Draft {
    fn complete(mut self) -> Mesh {
        self.mesh.parts.par_iter_mut().zip(self.uv_sets).for_each(|(part, set)| shading::complete(part, set));
        self.mesh
    }

    fn check(&self) -> Result<()> {
        self.mesh.check().map_err(|reason| malformed("model", format!("the mesh `{}` has {reason}", self.name)))
    }
}

pub fn add_all(import: &mut Import, mut drafts: Vec<Draft>) -> Result<Vec<Modelled>> {
    let mut keys = Keys::default();
    let keys: Vec<_> = drafts.iter().map(|draft| format!("mesh/{}", keys.next(&draft.name))).collect();
    let is_finest: Vec<_> = drafts.iter().map(|draft| draft.lods.is_empty()).collect();
    for draft in &mut drafts {
        for &(coarser, coverage) in draft.lods.iter().filter(|lod| is_finest[lod.0]) {
            draft.mesh = std::mem::take(&mut draft.mesh).with_lod(import.handle(&keys[coarser]), coverage);
        }
        draft.check()?;
    }
    let complete = |draft: Draft| {
        let deforms = draft.mesh.parts.iter().any(|part| !part.targets.is_empty() || !part.influences.is_empty());
        (if deforms { draft.mesh.parts.clone() } else { Vec::new() }, !draft.repeat, draft.complete())
    };
    let meshes: Vec<_> = drafts.into_par_iter().map(complete).collect();
    let modelled = keys.into_iter().zip(meshes).map(|(key, (deformable, simplify, mesh))| {
        Ok(Modelled { added: add(import, &key, mesh, simplify)?, deformable })
    });
    modelled.collect()
}

impl Modelled {
    /// How many morph targets it has.
    pub fn targets(&self) -> usize {
        self.deformable.first().map_or(0, |part| part.targets.len())
    }

    /// It, with its bounds when it is blended by `weights` and moved by `joints`.
    pub fn posed(&self, import: &mut Import, node_key: &str, weights: &[f32], joints: &[Affine3A]) -> Result<Added> {
        let mut bounds = if self.deformable.is_empty() { self.added.bounds } else { Bounds::default() };
        for part in &self.deformable {
            import.spend((part.positions.len() * (16 + part.targets.len())) as u64)?;
            let followed = (0..part.positions.len()).flat_map(|vertex| part.joints_of(vertex)).map(|it| it.0).max();
            if let Some(joint) = followed.filter(|&joint| !joints.is_empty() && joint >= joints.len()) {
                let reason = format!("at the node `{node_key}`, a vertex follows joint {joint}, of {}", joints.len());
                return Err(malformed("model", reason));
            }
            bounds.extend(part.posed(weights, joints));
        }
        Ok(Added { bounds, ..self.added })
    }
}

fn add(import: &mut Import, key: &str, mut mesh: Mesh, simplify: bool) -> Result<Added> {
    let settings = import.source.settings.clone();
    mesh.envelope = settings.envelope;
    let levels = if simplify && mesh.lods.is_empty() { settings.lods } else { 0 };
    let mut finer = geometry::triangles(&mesh);
    for level in 1..=levels {
        let mut coarse = Mesh::default().with_envelope(mesh.envelope);
        coarse.parts = mesh.parts.par_iter().map(|part| simplified(part, level, mesh.parts.len() > 1)).collect();
        let triangles = geometry::triangles(&coarse);
        if triangles == 0 || triangles * 10 > finer * 9 {
            continue;
        }
        let added = add(import, &key.replacen("mesh", &format!("lod{level}"), 1), coarse, false)?;
        (mesh, finer) = (mesh.with_lod(added.handle, 0.5 / (1 << level) as f32), triangles);
    }
    if !mesh.lods.is_empty() {
        mesh.hysteresis = HYSTERESIS;
    }
    let (bounds, vertices) =
        (Bounds::of_mesh(&mesh), mesh.parts.iter().map(|part| part.positions.len()).sum::<usize>());
    let mut facts =
        json!({ "triangles": geometry::triangles(&mesh), "vertices": vertices, "bounds": bounds.to_value() });
    let oriel_assets::MeshOutline { slots, variants, .. } = mesh.outline();
    facts["slots"] = slots.into();
    if !variants.is_empty() {
        facts["variants"] = json!(variants);
    }
    if let Some(reach) = Reach::of(&mesh) {
        facts["reach"] = reach.to_value();
        facts["targets"] = Vec::from_iter(mesh.parts[0].targets.iter().map(|target| target.name.as_str())).into();
    }
    let handle = import.add(key, &mesh, facts)?;
    import.relate("lods", mesh.lods.iter().map(|lod| lod.mesh.guid()).collect());
    Ok(Added { handle, bounds })
}

/// Each level has half the triangles and twice the error of the last, as it is drawn half as large.
fn simplified(part: &MeshPart, level: u32, has_neighbours: bool) -> MeshPart {
    let mut coarse = part.clone();
    if part.topology != Topology::Triangles || part.indices.is_empty() {
        return coarse;
    }
    let vertices =
        VertexDataAdapter::new(bytemuck::cast_slice(&part.positions), 12, 0).expect("a position is 12 bytes");
    // Parts that are simplified apart must still meet.
    let options = if has_neighbours { SimplifyOptions::LockBorder } else { SimplifyOptions::None };
    let (count, error) = (part.indices.len() >> level, 0.005 * (1 << level) as f32);
    coarse.indices = meshopt::simplify(&part.indices, &vertices, count, error, options, None);
    let mut used = coarse.indices.clone();
    used.sort_unstable();
    used.dedup();
    coarse.indices.iter_mut().for_each(|index| *index = used.partition_point(|other| other < index) as u32);
    shading::keep_vertices(&mut coarse, &used);
    coarse
}
