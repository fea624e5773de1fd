//! Content made or changed at run time, as frames carry it.

use std::{collections::BTreeMap, rc::Rc};

use oriel_app::App;
use oriel_assets::{BuiltinMesh, Cooked, Loader, Material, Mesh, MeshPart, Texture, VertexAttribute::*};
use oriel_core::{Code, Handle, math::Vec3};
use oriel_ecs::{Bundle, ChildOf, Component, Entity};
use oriel_scene::*;

use crate::{assets, codes, empty_app, replica::Replica};

struct Rig {
    app: App,
    replica: Replica,
    mesh: Handle<Mesh>,
    materials: [Handle<Material>; 2],
}

/// A mesh of two triangles, in the slots `left` and `right`. The variant `night` repaints the second.
fn rig() -> Rig {
    let mut app = empty_app();
    app.world_mut().unwrap().spawn(Camera::default()).unwrap();
    let materials = ["red", "blue"].map(|name| assets(&mut app).add(name, &Material::default()).unwrap());
    let part = |slot| MeshPart::triangles([Vec3::ZERO, Vec3::X, Vec3::Y], [0, 1, 2]).with_slot(slot);
    let mut mesh = Mesh::from(part("left")).with_part(part("right"));
    mesh.parts[1].variants.insert("night".into(), materials[1]);
    let mesh = assets(&mut app).add("pair", &mesh).unwrap();
    Rig { app, replica: Replica::default(), mesh, materials }
}

impl Rig {
    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().unwrap().spawn(bundle).unwrap()
    }

    fn set(&mut self, entity: Entity, bundle: impl Bundle) -> &Replica {
        self.app.world_mut().unwrap().insert(entity, bundle).unwrap();
        self.replica.follow(&mut self.app)
    }

    fn unset<T: Component>(&mut self, entity: Entity) -> &Replica {
        self.app.world_mut().unwrap().remove::<T>(entity).unwrap();
        self.replica.follow(&mut self.app)
    }

    /// Checks that the last frame was refused something, once, for this reason.
    fn refused(&mut self, reason: &str) {
        self.replica.follow(&mut self.app);
        assert!(self.app.last_error().unwrap().expected.contains(reason), "{:?}", self.app.last_error());
        assert_eq!(codes(&mut self.app), [Code::InvalidComponent]);
    }

    /// The mesh of the only instance, as the renderer would load it.
    fn drawn_mesh(&self) -> Mesh {
        let mut loader = Loader::new(Rc::new(BTreeMap::new()));
        loader.request(self.replica.assets[&self.replica.drawn()[0].0.mesh].clone());
        Mesh::decode(&loader.ready().unwrap().1.unwrap(), "drawn").unwrap()
    }

    fn drawn_slots(&self) -> Vec<(&str, Handle<Material>)> {
        let slots = self.replica.slots.get(&self.replica.instances.values().next().unwrap().0);
        slots.into_iter().flatten().map(|(slot, material)| (slot.as_str(), Handle::new(*material))).collect()
    }
}

#[test]
fn overridden_vertices_move_the_bounds_and_the_base_comes_back() {
    let mut rig = rig();
    let entity = rig.spawn(MeshRenderer::new(rig.mesh));
    let up = |height: f32, count| VertexOverride::default().with_positions(vec![Vec3::Y * height; count]);
    for height in [5.0, 7.0] {
        rig.set(entity, up(height, 6));
        assert_eq!(rig.drawn_mesh().bounds(), Some((Vec3::Y * height, Vec3::Y * height)));
    }
    for (bad, reason) in [(up(1.0, 5), "6 vertices, not 5"), (up(f32::NAN, 6), "finite")] {
        rig.set(entity, bad);
        rig.refused(reason);
        assert_eq!(rig.replica.drawn()[0].0.mesh, rig.mesh.guid());
    }
    rig.set(entity, up(1.0, 6));
    assets(&mut rig.app).add("pair", &BuiltinMesh::Quad.mesh()).unwrap();
    rig.refused("4 vertices, not 6");
    rig.set(entity, up(1.0, 4));
    assets(&mut rig.app).release(rig.mesh);
    assert_eq!(rig.unset::<VertexOverride>(entity).assets.len(), 1);
    assert_eq!(rig.drawn_mesh(), BuiltinMesh::Quad.mesh());
}

#[test]
fn slots_come_before_a_variant_and_bad_ones_are_left_out() {
    let mut rig = rig();
    let ([red, blue], root) = (rig.materials, rig.spawn(Transform::default()));
    let entity = rig.spawn((MeshRenderer::new(rig.mesh), ChildOf(root)));
    rig.set(root, MaterialVariant::default().with_name("night"));
    assert_eq!(rig.drawn_slots(), [("right", blue)]);
    assert!(rig.set(entity, MaterialSlots::default().with("right", red)).assets.contains_key(&red.guid()));
    assert_eq!(rig.drawn_slots(), [("right", red)]);
    rig.set(root, MaterialVariant::default().with_name("nite"));
    rig.refused("not `nite`");
    rig.unset::<MaterialVariant>(root);

    let mut short = MaterialSlots::default().with("left", red);
    short.materials.clear();
    let twice = MaterialSlots::default().with("left", red).with("left", blue);
    for (bad, reason) in
        [(short, "1 slots, not 0"), (twice, "once"), (MaterialSlots::default().with("lef", red), "mean `left`")]
    {
        rig.set(entity, bad);
        rig.refused(reason);
        assert_eq!(rig.drawn_slots(), []);
    }
}

#[test]
fn an_instances_values_follow_its_slots() {
    let mut rig = rig();
    let entity = rig.spawn(MeshRenderer::new(rig.mesh));
    let numbers = |replica: &Replica| Vec::from_iter(replica.values.values().map(|values| values[0].1.clone()));
    let glow = |numbers: &[f32]| MaterialValues::default().with("glow", numbers);
    assert_eq!(numbers(rig.set(entity, glow(&[1.0, 2.0]))), [[1.0, 2.0]]);
    rig.set(entity, Visibility::HIDDEN);
    assert_eq!(numbers(rig.unset::<Visibility>(entity)), [[1.0, 2.0]]);
    assert_eq!(numbers(rig.set(entity, Instances::from_iter([Transform::default(); 2]))), [[1.0, 2.0]; 2]);
    let mut shares = numbers(rig.set(entity, glow(&[1.0, 2.0]).with_per_row(true)));
    shares.sort_by(|a, b| a[0].total_cmp(&b[0]));
    assert_eq!(shares, [[1.0], [2.0]]);
    for (bad, reason) in [(glow(&[1.0; 3]).with_per_row(true), "each of 2 rows"), (glow(&[f32::INFINITY]), "finite")] {
        assert!(rig.set(entity, bad).values.is_empty());
        rig.refused(reason);
    }
    rig.set(entity, glow(&[1.0]));
    assert!(rig.unset::<MaterialValues>(entity).values.is_empty());
}

#[test]
fn a_parameter_has_one_override_until_that_is_removed() {
    let mut rig = rig();
    let (red, [first, second]) = (rig.materials[0], [(); 2].map(|()| rig.spawn(Transform::default())));
    rig.set(first, MaterialOverride::new(red, "roughness", [0.1]));
    assert_eq!(rig.set(second, MaterialOverride::new(red, "roughness", [0.9])).overrides.len(), 1);
    rig.refused("no other entity overrides");
    assert_eq!(rig.unset::<MaterialOverride>(first).overrides[0].numbers, [0.9]);
    assert_eq!(rig.set(second, MaterialOverride::new(red, "roughness", [f32::NAN])).overrides, []);
    rig.refused("finite");

    let texture = assets(&mut rig.app).add("dot", &Texture::new(1, 1, [9; 4])).unwrap();
    assert!(
        rig.set(second, MaterialOverride::texture(red, "baseColorMap", texture)).assets.contains_key(&texture.guid())
    );
    assert!(rig.unset::<MaterialOverride>(second).assets.is_empty());
}

#[test]
fn interleaved_vertices_need_a_stride_and_a_layout_that_fit() {
    let floats = [0.0, 1.0, 2.0, 0.5, 0.25, 3.0, 4.0, 5.0, 0.0, 1.0];
    let part = MeshPart::interleaved(&floats, 5, &[(Position, 0), (Uv0, 3)]).unwrap();
    assert_eq!((part.positions[1].to_array(), part.uv0[0].to_array()), ([3.0, 4.0, 5.0], [0.5, 0.25]));
    let whole: &[_] = &[(Position, 0)];
    for (stride, layout) in [(0, whole), (4, whole), (2, whole), (5, &[(Uv0, 0)]), (5, &[(Position, 0), (Position, 1)])]
    {
        assert_eq!(MeshPart::interleaved(&floats, stride, layout).unwrap_err().code, Code::InvalidValue);
    }
    MeshPart::interleaved(&[f32::NAN; 3], 3, whole).unwrap_err();
    let stray = assets(&mut empty_app()).add("stray", &Mesh::from(part.with_indices([0, 1, 2])));
    assert!(stray.unwrap_err().expected.contains("the index 2"));
}
