//! Receipts, and frames that cannot be drawn.

use oriel_core::{Code, math::Vec3};
use oriel_frame::{
    Stage,
    channels::{InstanceRow, Lens, PointLightRow},
};
use pollster::block_on;

use crate::rig::*;

#[test]
fn every_frame_is_submitted_and_then_completed_in_order() {
    let mut rig = Rig::new();
    rig.wall(&chalk(), 0.0);
    for _ in 0..20 {
        let frame = rig.frame();
        block_on(rig.renderer.draw(&frame));
    }
    drop(rig.renderer);
    let receipts: Vec<_> = rig.receipts.try_iter().map(|receipt| (receipt.stage, receipt.frame)).collect();
    let place = |stage, frame| receipts.iter().position(|receipt| *receipt == (stage, frame)).unwrap();
    assert_eq!(receipts.len(), 40);
    for frame in 1..20 {
        assert!(place(Stage::Submitted, frame) < place(Stage::Completed, frame));
        assert!(place(Stage::Completed, frame) < place(Stage::Completed, frame + 1));
    }
}

#[test]
fn a_frame_that_cannot_be_applied_keeps_the_picture_until_a_baseline() {
    let spoilers: [fn(&mut Rig) -> Vec<u8>; 5] = [
        |rig| [rig.frame(), rig.frame()][1].clone(),
        |rig| rig.frame()[..100].to_vec(),
        |_| b"not a frame".to_vec(),
        |rig| {
            rig.spawn(999, at(0.0, 0.0, 0.0));
            rig.frame()
        },
        |rig| {
            rig.changes.models.extend((0..20).map(|id| (id, None)));
            rig.frame()
        },
    ];
    let mut rig = Rig::new();
    for spoil in spoilers {
        rig.header.baseline = true;
        rig.wall(&unlit(RED), 0.0);
        assert_eq!(rig.shoot().light(0.0, 0.0), Vec3::X);

        rig.wall(&unlit(GREEN), 1.0);
        let frame = spoil(&mut rig);
        let receipt = rig.send(&frame);
        assert_eq!((codes(&receipt), receipt.needs_baseline), (vec!["invalid-frame"], true));
        let receipt = rig.try_draw();
        assert_eq!((codes(&receipt), receipt.needs_baseline), (vec![], true));
        assert_eq!(rig.kept().light(0.0, 0.0), Vec3::X);
    }
}

#[test]
fn the_picture_is_that_of_the_last_exact_frame() {
    let mut rig = Rig::new();
    assert_eq!(block_on(rig.renderer.picture()).unwrap_err().code, Code::NoPicture);
    rig.wall(&unlit(RED), 0.0);
    let exact = rig.shoot();
    rig.wall(&unlit(GREEN), 1.0);
    (rig.header.exact, rig.header.size) = (false, [20, 10]);
    assert!(rig.shoot() == exact);
    rig.header.exact = true;
    let shot = rig.shoot();
    assert_eq!((shot.size, shot.light(0.0, 0.0)), ([20, 10], Vec3::Y));
}

#[test]
fn with_no_view_the_picture_is_black() {
    let mut rig = Rig::new();
    rig.wall(&unlit(RED), 0.0);
    rig.draw();
    rig.views.clear();
    assert_eq!(rig.shoot().rgba, [[0, 0, 0, 255]; 1024]);
}

#[test]
fn a_frame_of_no_size_draws_nothing_but_is_applied() {
    let mut rig = Rig::new();
    rig.wall(&unlit(RED), 0.0);
    rig.header.size = [0, 32];
    assert_eq!(rig.draw().stats.draws, 0);
    rig.header.size = [1, 1];
    assert_eq!(rig.shoot().rgba, [[255, 0, 0, 255]]);
}

#[test]
fn what_is_past_a_limit_is_an_error_and_the_rest_is_drawn() {
    let excesses: [fn(&mut Rig); 5] = [
        |rig| rig.suns = vec![sun(Vec3::X); 9],
        |rig| rig.changes.point_lights.push(PointLightRow { slot: 16_384, range: 1.0, ..Default::default() }),
        |rig| rig.changes.models.push((u32::MAX, None)),
        |rig| rig.header.size = [8193, 1],
        |rig| {
            rig.changes.instances.push(InstanceRow { slot: 3_000_000, model: 0 });
            rig.place(3_000_000, at(0.0, 0.0, 0.0));
        },
    ];
    let mut rig = Rig::new();
    rig.wall(&unlit(RED), 0.0);
    for exceed in excesses {
        exceed(&mut rig);
        assert_eq!(codes(&rig.try_draw()), ["limit-exceeded"]);
        (rig.suns, rig.header.size) = (Vec::new(), [32, 32]);
        assert_eq!(rig.shoot().light(0.0, 0.0), Vec3::X);
    }
}

#[test]
fn a_view_with_no_frustum_is_an_error() {
    let mut rig = Rig::new();
    let good = rig.views[0];
    for (lens, near) in [(Lens::Perspective(0.0), 0.1), (Lens::Perspective(1.0), 0.0), (Lens::Orthographic(1.0), 100.0)]
    {
        rig.views[0] = oriel_frame::channels::View { lens, near, ..good };
        assert_eq!(codes(&rig.try_draw()), ["invalid-value"]);
    }
}

#[test]
fn a_lost_device_is_reported_once_and_credits_still_return() {
    let mut rig = Rig::new();
    rig.wall(&unlit(RED), 0.0);
    rig.draw();
    rig.renderer.lose_device();
    rig.wall(&chalk(), 1.0);
    let receipts = [(); 3].map(|()| rig.try_draw());
    assert_eq!(receipts.iter().flat_map(codes).collect::<Vec<_>>(), ["gpu-device-lost"]);
    assert_eq!(block_on(rig.renderer.picture()).unwrap_err().code, Code::GpuDeviceLost);
}
