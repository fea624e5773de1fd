use oriel_animation::{AnimationPlayer, MorphWeights, SkinnedMesh, Skins};
use oriel_assets::{BuiltinMesh, Skin};
use oriel_core::math::Mat4;
use oriel_frame::{
    Frame,
    poses::{POSE_NUMBERS, POSES},
};
use oriel_scene::{MeshRenderer, Mirror, Publisher, Shown, Visibility};

use crate::*;

struct Stream(Publisher, Option<Mirror>);

impl Stream {
    /// The numbers of each pose in the next frame.
    fn poses(&mut self, bench: &mut Bench) -> Vec<Vec<f32>> {
        let shown =
            Shown { world: &mut bench.world, mirror: &mut self.1, drawn: true, gives_camera: false, subject: &[] };
        let bytes = self.0.publish(Vec::new(), [8, 8], false, Vec::new(), [shown].into_iter()).unwrap();
        let frame = Frame::parse(&bytes).unwrap();
        let (rows, numbers) = (frame.rows(POSES).unwrap(), frame.rows(POSE_NUMBERS).unwrap());
        rows.iter()
            .map(|row| numbers[row.first as usize..][..(row.joints * 12 + row.weights) as usize].into())
            .collect()
    }
}

/// A mesh 5 m to the side, bound to the knee.
fn skinned() -> (Bench, Entity, Stream) {
    let (mut bench, mut skin) = (Bench::new(), Skin::default());
    (skin.skeleton, skin.joints, skin.inverse_binds) =
        (bench.skeleton, vec![1], vec![Mat4::from_translation(-Vec3::Y)]);
    let skin = SkinnedMesh::default().with_skin(bench.assets().add("skin", &skin).unwrap());
    let placed = (Name::new("body"), Transform::at(Vec3::Z * 5.0), ChildOf(bench.hero));
    let mesh = bench.world.spawn((placed, MeshRenderer::new(BuiltinMesh::Cube), skin)).unwrap();
    bench.step(2);
    (bench, mesh, Stream(Publisher::new(|| vec![Box::new(Skins::default())]), None))
}

#[test]
fn a_pose_is_sent_only_when_it_changes_or_its_mesh_is_shown_again() {
    let (mut bench, mesh, mut stream) = skinned();
    assert_eq!(stream.poses(&mut bench)[0][9..], [0.0, 0.0, -5.0], "the mesh's own place is undone");
    bench.step(2);
    bench.world.get_mut::<Transform>(bench.joint("toe")).unwrap().position.x = 1.0;
    assert!(stream.poses(&mut bench).is_empty(), "it does not follow that joint");
    bench.world.get_mut::<Transform>(bench.joint("hip")).unwrap().position.x = 2.0;
    assert_eq!(stream.poses(&mut bench)[0][9..], [2.0, 0.0, -5.0]);
    bench.world.insert(mesh, (Visibility::HIDDEN, MorphWeights::default().with_weights(vec![0.5]))).unwrap();
    assert!(stream.poses(&mut bench).is_empty());
    bench.world.insert(mesh, Visibility::VISIBLE).unwrap();
    assert_eq!(stream.poses(&mut bench)[0][9..], [2.0, 0.0, -5.0, 0.5]);
    bench.world.remove::<SkinnedMesh>(mesh).unwrap();
    assert_eq!(stream.poses(&mut bench), [[0.5]]);
}

#[test]
fn a_frame_between_steps_shows_the_pose_between_them() {
    let (mut bench, _, mut stream) = skinned();
    let clip = bench.clip("walk", [slide(0, 0.0, 10.0, 1.0)]);
    bench.give(AnimationPlayer::new(clip));
    bench.settle();
    oriel_scene::interpolate(&mut bench.world, true).unwrap();
    for (delta, shown) in [(0.225, 1.25), (0.05, 1.75)] {
        bench.world.update(delta).unwrap();
        near(stream.poses(&mut bench)[0][9], shown);
        near(bench.local("hip").position.x, 2.0);
    }
}

#[test]
fn a_skin_that_loses_a_joint_says_so_and_is_drawn_unposed() {
    let (mut bench, _, mut stream) = skinned();
    stream.poses(&mut bench);
    bench.world.despawn(bench.joint("knee")).unwrap();
    assert_eq!(stream.poses(&mut bench), [[0.0; 0]]);
    bench.model("other");
    stream.poses(&mut bench);
    assert_eq!(bench.fails(Code::JointMissing, "hero/body").detail["joint"], "hip/knee");
}
