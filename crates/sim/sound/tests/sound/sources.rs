use oriel_assets::BuiltinMesh;
use oriel_core::{
    Code, Guid, Handle,
    math::{Quat, Vec3, vec3},
};
use oriel_scene::{Camera, Transform, Viewport};
use oriel_sound::{SoundCue, SoundListener, SoundSource};

use crate::{Game, LEVEL, assert_near, clip, tone};

#[test]
fn a_source_on_the_right_is_louder_on_the_right_until_the_listener_turns_round() {
    let mut game = Game::new();
    let hum = game.hum().with_spatial(true);
    game.spawn("hum", (hum, Transform::at(vec3(3.0, 0.0, 0.0))));
    game.spawn("camera", Camera::default());
    game.spawn(
        "map",
        (Camera::default().with_priority(1), Viewport::new(0.0, 0.0, 0.2, 0.2), Transform::at(Vec3::X * 6.0)),
    );
    game.step(30);
    let turned = Transform::default().with_rotation(Quat::from_rotation_y(std::f32::consts::PI));
    game.spawn("ears", (SoundListener::default(), turned));
    game.step(30);

    let heard = game.mix();
    assert_eq!(heard.0.len(), 48_000);
    let ([left, right], [new_left, new_right]) = (heard.sides(0.1..0.5), heard.sides(0.6..1.0));
    assert!(right > left * 5.0 && left > 0.0, "{left} {right}");
    assert_near(new_left, right, 0.005);
    assert_near(new_right, left, 0.005);
    assert_near((left * left + right * right).sqrt(), LEVEL, 0.005);
    assert!(game.played()[0].pan.unwrap() > 0.8);
    assert!(heard == game.mix(), "a mix repeats");
}

#[test]
fn a_source_halves_at_twice_near_and_keeps_time_while_out_of_earshot() {
    let mut game = Game::new();
    let hum = game.hum().with_spatial(true).with_near(2.0).with_far(1000.0);
    let hum = game.spawn("hum", hum);
    for distance in [2.0, 4.0, 1000.0, 2.0] {
        game.world().get_mut::<Transform>(hum).unwrap().position = Vec3::NEG_Z * distance;
        game.step(15);
    }
    let heard = game.mix();
    assert_near(heard.level(0.3..0.5) / heard.level(0.05..0.25), 0.5, 0.01);
    assert_eq!(heard.level(0.55..0.75), 0.0);
    assert_eq!(game.played().iter().map(|it| (it.tick, it.ended)).collect::<Vec<_>>(), [(1, Some(31)), (46, None)]);
    assert_near(game.played()[1].from, 46.0 / 60.0, 0.001);
}

#[test]
fn a_clip_plays_from_its_first_sample_at_its_pitch_and_then_turns_its_source_off() {
    let mut game = Game::new();
    let beep = game.add("beep", &tone(1.0, 440.0));
    let beep = game.spawn("beep", SoundSource::new(beep).with_pitch(2.0).with_volume(0.5));
    game.step(28);
    assert!(game.source(beep).playing);
    game.step(32);
    assert_eq!((game.source(beep).playing, game.source(beep).time), (false, 0.0));
    game.source(beep).playing = true;
    game.step(15);

    let heard = game.mix();
    assert_near(heard.level(0.0..0.01), 0.5, 0.02);
    assert_near(heard.hertz(0.0..0.5), 880.0, 4.0);
    assert_near(heard.level(0.49..0.5), 0.5, 0.02);
    assert_eq!(heard.level(0.501..1.0), 0.0);
    assert_near(heard.level(1.0..1.25), 0.5, 0.01);
    assert_eq!(game.played()[1].entity.as_deref(), Some("beep"));
}

#[test]
fn a_loop_has_no_gap_and_fades_in_to_a_new_volume_and_out_after_a_despawn() {
    let mut game = Game::new();
    let hum = game.hum().with_fade(0.5);
    let hum = game.spawn("hum", hum);
    game.step(90);
    game.source(hum).volume = 0.5;
    game.step(60);
    game.world().despawn(hum).unwrap();
    game.step(60);

    let heard = game.mix();
    for (time, level) in [(0.25, 0.5), (1.0, 1.0), (1.75, 0.75), (2.25, 0.5), (2.75, 0.25), (3.1, 0.0)] {
        assert_near(heard.level(time - 0.0125..time + 0.0125), level, 0.02);
    }
    let steepest = heard.0.windows(2).map(|it| (it[1][0] - it[0][0]).abs()).fold(0.0, f32::max);
    assert!(steepest < 0.03, "a click of {steepest}");
}

#[test]
fn a_source_pauses_seeks_and_starts_another_clip_from_its_beginning() {
    let mut game = Game::new();
    let (ramp, beep) = (game.add("ramp", &clip(4.0, |time| time / 4.0)), game.add("beep", &tone(1.0, 440.0)));
    let source = game.spawn("source", SoundSource::new(ramp));
    game.step(30);
    game.source(source).playing = false;
    game.step(30);
    game.source(source).playing = true;
    game.step(30);
    game.source(source).time = 3.0;
    game.step(30);
    game.source(source).clip = beep;
    game.step(1);

    let heard = game.mix();
    for (time, reached) in [(0.25, 0.25), (0.75, 0.0), (1.25, 0.75), (1.75, 3.25)] {
        assert_near(heard.during(time..2.0)[0][0] * 4.0, reached, 0.002);
    }
    assert_eq!(game.played().last().map(|it| (it.clip.as_str(), it.from)), Some(("beep", 0.0)));
}

#[test]
fn a_cue_needs_no_entity_and_changes_no_hash() {
    let (mut game, mut silent) = (Game::new(), Game::new());
    let beep = game.add("beep", &tone(0.25, 440.0));
    game.play(SoundCue::new(beep).with_position(vec3(-2.0, 0.0, 0.0)));
    game.step(30);
    silent.step(30);
    assert_eq!(game.0.hash(), silent.0.hash());
    let [left, right] = game.mix().sides(0.0..0.25);
    assert!(left > right * 5.0, "{left} {right}");
    assert!(matches!(game.played(), [only] if only.entity.is_none() && only.ended.is_some()));
}

#[test]
fn a_sound_that_is_shorter_than_its_update_is_still_heard_whole() {
    let mut game = Game::new();
    let blip = game.add("blip", &tone(0.05, 440.0));
    game.spawn("blip", SoundSource::new(blip));
    (0..3).for_each(|_| game.0.update(0.2).unwrap());
    assert_eq!(game.played().len(), 1);
    assert_near(game.mix().level(0.0..0.05), 1.0, 0.02);
}

#[test]
fn a_restore_ends_the_old_sounds_and_takes_up_sources_where_they_were() {
    let mut game = Game::new();
    let (hum, long) = (game.hum(), game.add("long", &tone(5.0, 220.0)));
    game.spawn("hum", hum);
    game.step(15);
    let snapshot = game.world().snapshot().unwrap();
    game.play(long);
    game.step(30);
    let hash = game.0.hash();
    game.world().restore(&snapshot).unwrap();
    game.step(30);

    assert_eq!(game.0.hash(), hash);
    let played: Vec<_> = game.played().iter().map(|it| (it.clip.as_str(), it.ended.is_some())).collect();
    assert_eq!(played, [("hum", true), ("long", true), ("hum", false)]);
    assert_near(game.played()[2].from, 0.25, 0.001);
    assert_near(game.mix().hertz(0.8..1.2), 440.0, 4.0);
}

#[test]
fn a_world_that_is_paused_slowed_or_rebuilt_is_heard_so() {
    let mut game = Game::new();
    let hum = game.hum();
    game.spawn("hum", hum);
    let policy = game.0.policy("main").unwrap();
    for policy in [policy, policy.with_paused(true), policy.with_time_scale(0.5)] {
        game.0.set_policy("main", policy).unwrap();
        game.step(30);
    }
    game.0.rebuild_world("main", |_| Ok(())).unwrap();
    game.step(30);
    let heard = game.mix();
    assert_eq!([heard.level(0.55..1.0), heard.level(1.55..2.0)], [0.0; 2]);
    assert_near(heard.hertz(1.0..1.5), 220.0, 4.0);
}

#[test]
fn past_the_limit_of_voices_the_quietest_wait() {
    let mut game = Game::new();
    let hum = game.hum();
    let sources: Vec<_> =
        (0..130).map(|it| game.spawn(&format!("{it}"), hum.clone().with_volume(it as f32 / 1e4))).collect();
    game.step(1);
    assert!(game.played().len() == 128 && game.played().iter().all(|it| it.volume > 0.00015));
    game.world().despawn(sources[129]).unwrap();
    game.step(1);
    assert_eq!(game.played()[128].entity.as_deref(), Some("1"));
}

#[test]
fn what_makes_no_sense_is_reported_once_by_name_and_the_rest_is_heard() {
    let mut game = Game::new();
    let hum = game.hum();
    game.spawn("good", hum.clone());
    game.spawn("empty", SoundSource::default());
    game.spawn("loud", hum.clone().with_volume(f32::NAN));
    game.spawn("still", hum.clone().with_pitch(0.0));
    game.spawn("inside-out", hum.clone().with_far(0.0));
    game.spawn("lost", hum.clone().with_clip(Handle::new(Guid::NONE.derive("nothing"))));
    game.spawn("cube", hum.clone().with_clip(Handle::new(BuiltinMesh::Cube.handle().guid())));
    game.spawn("nowhere", (hum.clone().with_spatial(true), Transform::at(Vec3::NAN)));
    for _ in 0..30 {
        game.play(SoundCue::new(hum.clip).with_position(Vec3::NAN));
        game.step(1);
    }
    let (mut errors, mut wanted) = (game.errors(), vec![(Code::InvalidValue, "play(hum)".to_owned())]);
    let names = ["empty", "loud", "still", "inside-out", "lost", "cube", "nowhere"];
    wanted.extend(names.map(|name| (Code::InvalidComponent, name.into())));
    errors.sort_by_key(|it| it.1.clone());
    wanted.sort_by_key(|it| it.1.clone());
    assert_eq!(errors, wanted);
    assert_near(game.mix().level(0.0..0.5), 1.0, 0.01);

    (0..2000).for_each(|_| game.play(hum.clip));
    game.step(2);
    assert_eq!(game.errors(), [(Code::LimitExceeded, "sounds from `play` at once".into())]);
}
