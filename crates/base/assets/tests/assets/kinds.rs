//! Making and checking assets.

use oriel_assets::{BuiltinMesh, Cooked, Mesh, MeshPart, MorphTarget, Registry, TexelFormat, Texture, TextureShape};
use oriel_core::{
    Code,
    math::{Vec2, Vec3, vec3},
};

fn triangle() -> MeshPart {
    MeshPart::triangles([Vec3::ZERO, Vec3::X, Vec3::Y], [0, 1, 2])
}

fn fault<T: Cooked>(asset: T) -> String {
    let error = Registry::new(Default::default()).add("made", &asset).unwrap_err();
    assert_eq!(error.code, Code::InvalidValue);
    error.detail["found"].as_str().unwrap().into()
}

#[test]
fn triangles_made_by_code_get_normals() {
    assert_eq!(triangle().normals, [Vec3::Z; 3]);
}

#[test]
fn a_bad_mesh_or_texture_is_refused_with_its_fault() {
    let part = |part: MeshPart| fault(Mesh::from(part));
    assert_eq!(part(MeshPart::triangles([Vec3::ZERO; 3], [0, 1, 3])), "the index 3, with only 3 vertices");
    assert_eq!(part(triangle().with_indices([0, 1])), "2 indices, where each shape takes 3");
    assert_eq!(part(triangle().with_uv0([Vec2::ZERO])), "1 items in uv0 for 3 positions");
    assert_eq!(part(triangle().with_normals([Vec3::NAN; 3])), "a number in normals that is not finite");
    let cube = BuiltinMesh::Cube.handle();
    assert!(fault(Mesh::default().with_lod(cube, 0.5).with_lod(cube, 0.5)).contains("fall strictly"));
    assert_eq!(fault(Texture::new(2, 2, [0; 12]).with_mipmaps()), "12 bytes, where its size takes 16");
    assert!(fault(Texture::new(0, 0, []).with_mipmaps()).contains("size"));
    assert!(fault(Texture::new(2, 1, [0; 48]).with_shape(TextureShape::Cube)).contains("square"));
}

#[test]
fn bounds_follow_vertices_morph_targets_and_the_envelope() {
    let (mut mesh, mut target) = (Mesh::from(triangle()), MorphTarget::default());
    assert_eq!(mesh.bounds(), Some((Vec3::ZERO, vec3(1.0, 1.0, 0.0))));
    mesh.parts[0].positions[1].x = 5.0;
    target.positions = vec![Vec3::NEG_Z, Vec3::ZERO, Vec3::Y];
    mesh.parts[0].targets.push(target);
    assert_eq!(mesh.with_envelope(1.0).bounds(), Some((vec3(-1.0, -1.0, -2.0), vec3(6.0, 3.0, 1.0))));
}

#[test]
fn layers_are_filtered_apart_and_slices_together() {
    let two = Texture::new(2, 1, [[0; 8], [200; 8]].concat()).with_format(TexelFormat::Rgba8);
    assert_eq!(two.clone().with_shape(TextureShape::Array(2)).with_mipmaps().data, [[0; 12], [200; 12]].concat());
    assert_eq!(two.with_shape(TextureShape::Volume(2)).with_mipmaps().data[16..], [100; 4]);
}

#[test]
fn a_stored_form_of_another_version_or_with_any_byte_changed_is_never_misread() {
    let bytes = Mesh::from(triangle()).encode();
    for (at, value) in (0..bytes.len()).flat_map(|at| [0, 1, 0x7f, 0xff].map(|value| (at, value))) {
        let mut changed = bytes.clone();
        changed[at] = value;
        match Mesh::decode(&changed, "m") {
            Ok(mesh) => {
                assert!(mesh.parts.iter().all(|part| part.indices.iter().all(|&i| (i as usize) < part.positions.len())))
            }
            Err(error) => assert_eq!(
                error.code,
                if at < 4 && changed[..4] > bytes[..4] { Code::FormatTooNew } else { Code::AssetCorrupt }
            ),
        }
        assert!(Mesh::decode(&bytes[..at], "m").is_err());
    }
}
