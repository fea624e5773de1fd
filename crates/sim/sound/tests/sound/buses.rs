use oriel_assets::Audio;
use oriel_core::Code;
use oriel_sound::{SoundBus, SoundCue};

use crate::{Game, Heard, assert_near, tone};

/// Two seconds of a clip that is played through the first of these buses.
fn through(buses: &[SoundBus], audio: &Audio) -> Heard {
    let mut game = Game::new();
    buses.iter().for_each(|bus| _ = game.spawn(&bus.name, bus.clone()));
    let clip = game.add("clip", audio);
    game.play(SoundCue::new(clip).with_bus(&buses[0].name));
    game.step(120);
    assert_eq!(game.errors(), []);
    game.mix()
}

#[test]
fn volumes_multiply_along_outputs_and_sends_add_a_copy() {
    let steps = SoundBus::new("steps").with_volume(0.5).with_output("effects");
    let steps = steps.with_sends(vec!["aside".into()]).with_send_volumes(vec![0.25]);
    let effects = SoundBus::new("effects").with_volume(0.5);
    let buses = [steps, effects, SoundBus::new("aside"), SoundBus::new("master").with_volume(2.0)];
    assert_near(through(&buses, &tone(1.0, 440.0)).level(0.0..1.0), 0.5 * (0.5 + 0.25) * 2.0, 0.005);
}

#[test]
fn a_filter_halves_the_power_at_its_cutoff_and_takes_away_what_is_beyond() {
    let level = |bus: SoundBus, hertz| through(&[bus], &tone(0.5, hertz)).level(0.1..0.5);
    let (low, high) = (SoundBus::new("it").with_low_pass(500.0), SoundBus::new("it").with_high_pass(500.0));
    for (bus, hertz, wanted) in [(&low, 100.0, 1.0), (&low, 500.0, 0.707), (&low, 2000.0, 0.06), (&high, 100.0, 0.04)] {
        assert_near(level(bus.clone(), hertz), wanted, 0.01);
    }
}

#[test]
fn an_echo_repeats_and_reverberation_dies_away_in_its_time() {
    let echoed = through(&[SoundBus::new("it").with_echo(0.5).with_echo_seconds(0.5)], &tone(0.1, 440.0));
    for (time, wanted) in [(0.0, 1.0), (0.25, 0.0), (0.5, 0.5), (1.0, 0.25)] {
        assert_near(echoed.level(time..time + 0.1), wanted, 0.01);
    }
    let room = through(&[SoundBus::new("it").with_reverb(1.0).with_reverb_seconds(2.0)], &tone(0.05, 440.0));
    let fall = 20.0 * (room.level(0.2..0.6) / room.level(1.2..1.6)).log10();
    assert_near(fall, 30.0, 6.0);
}

#[test]
fn a_bus_fades_and_filters_while_its_sounds_play_on() {
    let mut game = Game::new();
    let hum = game.hum().with_bus("music");
    game.spawn("hum", hum);
    let music = game.spawn("music", SoundBus::new("music").with_fade(0.5));
    game.step(30);
    game.world().get_mut::<SoundBus>(music).unwrap().volume = 0.5;
    game.step(60);
    game.world().get_mut::<SoundBus>(music).unwrap().low_pass = 440.0;
    game.step(60);
    let heard = game.mix();
    for (time, level) in [(0.25, 1.0), (0.75, 0.75), (1.25, 0.5), (1.6, 0.5), (2.25, 0.354)] {
        assert_near(heard.level(time - 0.0125..time + 0.0125), level, 0.02);
    }
    assert_eq!(game.played().len(), 1);
}

#[test]
fn a_paused_bus_holds_its_sounds_and_those_of_buses_that_go_on_to_it() {
    let mut game = Game::new();
    let (hum, long) = (game.hum().with_bus("steps"), game.add("long", &tone(1.0, 220.0)));
    let hum = game.spawn("hum", hum);
    game.spawn("steps", SoundBus::new("steps").with_output("world"));
    let bus = game.spawn("world", SoundBus::new("world"));
    game.play(SoundCue::new(long).with_bus("world"));
    for paused in [false, true, false] {
        game.world().get_mut::<SoundBus>(bus).unwrap().paused = paused;
        game.step(15);
    }
    assert_near(game.source(hum).time, 0.5, 0.001);
    assert_eq!(game.mix().level(0.28..0.5), 0.0);
    assert_eq!(game.played().len(), 4);
    game.played()[2..].iter().for_each(|again| assert_near(again.from, 0.25, 0.02));
}

#[test]
fn a_cycle_an_unknown_bus_and_a_bad_number_are_reported_once_and_go_to_master() {
    let mut game = Game::new();
    game.spawn("bystander", SoundBus::new("bystander").with_output("round"));
    game.spawn("round", SoundBus::new("round").with_sends(vec!["round".into()]));
    game.spawn("twin", SoundBus::new("round"));
    game.spawn("nan", SoundBus::new("nan").with_low_pass(f32::NAN));
    game.spawn("stray", SoundBus::new("stray").with_output("attic"));
    let hum = game.hum().with_volume(0.25);
    for bus in ["bystander", "nan", "stray", "rond"] {
        game.spawn(&format!("on-{bus}"), hum.clone().with_bus(bus));
    }
    game.step(30);
    let (invalid, unknown) =
        (|name: &str| (Code::InvalidComponent, name.into()), |name: &str| (Code::UnknownBus, name.into()));
    assert_eq!(
        game.errors(),
        [invalid("twin"), invalid("nan"), unknown("stray"), invalid("round"), unknown("on-rond")]
    );
    assert_near(game.mix().level(0.0..0.5), 1.0, 0.01);
}
