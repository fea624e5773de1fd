//! What frames say of the sky and of probes.

use oriel_app::App;
use oriel_core::{
    Code,
    math::{Quat, Vec3},
};
use oriel_frame::{Channel, Frame, air::*, channels::SUNS};
use oriel_scene::*;

use crate::{codes, empty_app};

fn watched() -> App {
    let mut app = empty_app();
    app.world_mut().unwrap().spawn(Camera::default()).unwrap();
    app
}

fn next<T: serde::de::DeserializeOwned>(app: &mut App, channel: Channel<T>) -> Option<T> {
    Frame::parse(&app.publish(Vec::new(), false).unwrap()).unwrap().value(channel).unwrap()
}

#[test]
fn a_day_is_one_light_that_turns_and_a_still_sky_is_not_sent_again() {
    let mut app = watched();
    let world = app.world_mut().unwrap();
    let sun = world.spawn(DirectionalLight::default().with_illuminance(1000.0)).unwrap();
    world.spawn(PhysicalSky::default()).unwrap();
    let [noon, evening, night] = [1.5_f32, 0.05, -0.3].map(|height| {
        let turned = Transform::default().with_rotation(Quat::from_rotation_x(-height));
        app.world_mut().unwrap().insert(sun, turned).unwrap();
        let bytes = app.publish(Vec::new(), false).unwrap();
        let frame = Frame::parse(&bytes).unwrap();
        let air = frame.value(ATMOSPHERE).unwrap().flatten().unwrap();
        assert!((air.to_sun.y - height.sin()).abs() < 0.003);
        frame.value(SUNS).unwrap().unwrap()[0].illuminance
    });
    assert!(noon[2] > 700.0 && noon[0] < 1000.0 && evening[0] > 5.0 * evening[2] && night == [0.0; 3]);
    assert_eq!((next(&mut app, ATMOSPHERE), codes(&mut app)), (None, vec![]));
}

#[test]
fn the_light_probes_nearest_to_the_camera_are_used() {
    let mut app = watched();
    for x in (0..100u8).rev() {
        app.world_mut().unwrap().spawn((LightProbe::default(), Transform::at(Vec3::X * f32::from(x)))).unwrap();
    }
    let used = next(&mut app, LIGHT_PROBES).unwrap();
    assert!(used.len() == 64 && used.iter().all(|probe| probe.centre.x < 64.0));
}

#[test]
fn a_wrong_probe_is_reported_once_and_the_rest_are_sent_with_the_smallest_first() {
    let mut app = watched();
    let world = app.world_mut().unwrap();
    for size in [8.0, 2.0, f32::NAN] {
        world.spawn(ReflectionProbe::default().with_size(Vec3::splat(size))).unwrap();
    }
    world.spawn(ReflectionProbe::default().with_near(200.0)).unwrap();
    world.spawn(CubeCamera::default()).unwrap();
    world.spawn(LightProbe::default().with_irradiance(Vec::new())).unwrap();
    let half = |it: &Capture| if let Reader::Lighting(room) = it.reader { room.half_size.x } else { 0.0 };
    assert_eq!(Vec::from_iter(next(&mut app, CAPTURES).unwrap().iter().map(half)), [1.0, 4.0]);
    assert_eq!(app.take_errors().len(), 4);
    assert_eq!((next(&mut app, CAPTURES), codes(&mut app)), (None, vec![]));

    (0..20).for_each(|_| _ = app.world_mut().unwrap().spawn(ReflectionProbe::default()).unwrap());
    assert!(next(&mut app, CAPTURES).unwrap().len() <= MOST_CAPTURES);
    assert_eq!(codes(&mut app), [Code::LimitExceeded]);
}
