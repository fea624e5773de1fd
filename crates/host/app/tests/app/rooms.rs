//! A server and its clients in one process, over seeded links.

use oriel_app::{AppSettings, Invitation, Party, Room};
use oriel_core::{Code, Error, Result, json, math::Vec3};
use oriel_ecs::{
    ChildOf, Commands, Component, Entity, Event, EventReader, FixedTime, FixedUpdate, Query, Random, Res, ResMut,
    Resource, World,
};
use oriel_input::{Input, InputEvent, Key};
use oriel_net::{
    Client, Multiplayer, Net, PlayerEvent, PlayerEventKind, Replicated,
    wire::{Down, Letter, Up, decode, encode},
};
use oriel_plugin::Scope;
use oriel_scene::{Hierarchy, Name, Transform};
use pollster::block_on;

#[derive(Component, Default)]
struct Aim {
    at: Option<Entity>,
    secret: u32,
}

#[derive(Resource, Default)]
struct Total(u32);

/// What this World's own systems have seen.
#[derive(Resource, Default)]
struct Heard(Vec<String>);

/// Outside snapshots, as a sound is.
#[derive(Default)]
struct Jumps(u32);

impl Resource for Jumps {}

#[derive(Event, Default)]
struct Say {
    player: u32,
    text: String,
    about: Option<Entity>,
}

#[derive(Event, Default)]
struct Echo {
    text: String,
    about: Option<Entity>,
}

fn game(scope: &mut Scope) -> Result<()> {
    scope.component::<Aim>()?;
    scope.resource(Total(0))?;
    scope.resource(Heard::default())?;
    scope.resource(Jumps(0))?;
    let names = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>();
    let settings = Multiplayer::default().with_capacity(2u32).with_resume_seconds(2.0f32);
    let settings = settings.with_components(names(&["Transform", "Aim.at"])).with_resources(names(&["Total"]));
    let world = scope.world();
    world.spawn(settings.with_client_events(names(&["Say"])).with_server_events(names(&["Echo"])))?;
    world.spawn((Name::new("post"), Transform::default()))?;
    world.spawn((Name::new("crate"), Transform::default(), Replicated::default()))?;
    scope.system(FixedUpdate, seat)?;
    scope.system(FixedUpdate, walk)?;
    scope.system(FixedUpdate, talk)
}

fn seat(events: EventReader<PlayerEvent>, mut heard: ResMut<Heard>, mut commands: Commands) {
    for event in &events {
        heard.0.push(format!("{:?} {}", event.kind, event.player));
        if event.kind == PlayerEventKind::Joined {
            let name = Name::new(format!("p{}", event.player));
            commands.spawn((name, Transform::default(), Replicated::owned_by(event.player)));
        }
    }
}

fn walk(
    input: Res<Input>,
    time: Res<FixedTime>,
    mut jumps: ResMut<Jumps>,
    mut all: Query<(&Replicated, &mut Transform)>,
) {
    for (mark, mut transform) in all.iter_mut().filter(|(mark, _)| mark.owner > 0) {
        let input = input.player(mark.owner);
        transform.position.x += input.axis(Key::KeyA, Key::KeyD) * 6.0 * time.delta;
        jumps.0 += input.presses(Key::Space);
        transform.position.y += input.presses(Key::Space) as f32;
    }
}

fn talk(said: EventReader<Say>, echoes: EventReader<Echo>, mut heard: ResMut<Heard>, mut net: ResMut<Net>) {
    for Say { player, text, about } in &said {
        net.send(Echo { text: format!("{player}: {text}"), about: *about });
    }
    heard.0.extend(echoes.iter().map(|echo| format!("{} {:?}", echo.text, echo.about)));
}

fn step(party: &mut Party, ticks: u32) {
    (0..ticks).for_each(|_| party.step().unwrap());
    (0..=party.clients()).for_each(|peer| assert_eq!(party.app(peer).unwrap().take_errors(), []));
}

/// Two clients at 150 ms with jitter, whose clocks have settled.
fn party() -> Party {
    let mut party = block_on(Party::new(AppSettings::default(), game, 2)).unwrap();
    for client in [1, 2] {
        let mut link = party.link(client).unwrap();
        (link.round_trip, link.jitter) = (9.0, 1.5);
    }
    step(&mut party, 120);
    assert_eq!(party.diff().unwrap()["agree"], true);
    party
}

fn world(party: &mut Party, peer: u32) -> &mut World {
    party.app(peer).unwrap().world_mut().unwrap()
}

fn place(party: &mut Party, peer: u32, name: &str) -> Vec3 {
    let world = world(party, peer);
    world.get::<Transform>(world.find(name).unwrap()).unwrap().position
}

fn put(party: &mut Party, name: &str, position: Vec3) {
    let world = world(party, 0);
    world.get_mut::<Transform>(world.find(name).unwrap()).unwrap().position = position;
}

fn heard(party: &mut Party, peer: u32) -> Vec<String> {
    std::mem::take(&mut world(party, peer).resource_mut::<Heard>().unwrap().0)
}

#[test]
fn a_player_moves_on_the_tick_of_the_press_others_see_it_smoothly_and_all_agree_at_rest() {
    let mut party = party();
    party.app(1).unwrap().input(0, InputEvent::Press(Key::KeyD));
    step(&mut party, 1);
    let pressed = party.app(1).unwrap().tick();
    assert!((place(&mut party, 1, "p1").x - 0.1).abs() < 1e-6);
    assert_eq!([0, 2].map(|peer| place(&mut party, peer, "p1").x), [0.0; 2]);
    step(&mut party, 29);
    for _ in 0..30 {
        let before = place(&mut party, 2, "p1").x;
        step(&mut party, 1);
        let moved = place(&mut party, 2, "p1").x - before;
        assert!((0.07..0.13).contains(&moved), "though states come every third tick, it moved {moved}");
    }
    let diff = party.diff().unwrap();
    assert_eq!(
        json!([diff["first"]["entity"], diff["first"]["field"], diff["first"]["tick"]]),
        json!(["p1", "Transform.position", 121])
    );
    assert_eq!(diff["clients"][0]["mispredictions"]["count"], 0, "{diff}");
    assert!((100..=220).contains(&diff["clients"][0]["roundTripMs"].as_u64().unwrap()), "{diff}");

    party.app(1).unwrap().input(0, InputEvent::Release(Key::KeyD));
    step(&mut party, 1);
    // Its clock may have been put forward meanwhile.
    let held = party.app(1).unwrap().tick() - pressed;
    step(&mut party, 40);
    assert_eq!(party.diff().unwrap()["agree"], true);
    let places = [0, 1, 2].map(|peer| place(&mut party, peer, "p1").x);
    assert!(
        (60..=62).contains(&held) && places.iter().all(|x| (x - held as f32 * 0.1).abs() < 0.002),
        "{places:?} {held}"
    );
}

#[test]
fn a_wrong_prediction_is_replayed_from_the_servers_state_and_repeats_no_effect() {
    let mut party = party();
    let epoch = world(&mut party, 1).epoch();
    put(&mut party, "p1", Vec3::new(0.0, 0.0, 2.0));
    [Key::KeyD, Key::Space].into_iter().for_each(|key| party.app(1).unwrap().input(0, InputEvent::Press(key)));
    // The server's word comes before the server has had the keys, so only a replay keeps them.
    for tick in 1..=30 {
        step(&mut party, 1);
        let Vec3 { x, y, .. } = place(&mut party, 1, "p1");
        assert!((x - 0.1 * tick as f32).abs() < 0.002 && y == 1.0, "{x}, {y} after {tick}");
    }
    assert_eq!(place(&mut party, 1, "p1").z, 2.0);
    assert_eq!((world(&mut party, 1).resource::<Jumps>().unwrap().0, world(&mut party, 1).epoch()), (1, epoch));
    let wrong = party.diff().unwrap()["clients"][0]["mispredictions"].clone();
    assert_eq!(
        json!([wrong["count"], wrong["first"]["server"], wrong["first"]["client"]]),
        json!([1, [0.0, 0.0, 2.0], [0.0, 0.0, 0.0]])
    );
}

#[test]
fn references_are_mapped_and_only_listed_fields_and_visible_entities_go_out() {
    let mut party = party();
    // So that handles differ between the ends.
    (0..5).for_each(|_| drop(world(&mut party, 1).spawn(Transform::default())));
    let server = world(&mut party, 0);
    let (post, p2) = (server.find("post").unwrap(), server.find("p2").unwrap());
    let private = Replicated::default().with_private(true).with_audience(vec![1u32]);
    let card = server.spawn((Name::new("card"), private, Aim { at: Some(post), secret: 7 })).unwrap();
    server.spawn((Name::new("hand"), Replicated::default(), ChildOf(p2), Aim { at: Some(card), secret: 7 })).unwrap();
    server.despawn(server.find("crate").unwrap()).unwrap();
    server.resource_mut::<Total>().unwrap().0 = 9;
    step(&mut party, 30);

    let aim = |world: &World, name| world.get::<Aim>(world.find(name).unwrap()).map(|it| (it.at, it.secret)).unwrap();
    let first = world(&mut party, 1);
    assert_ne!(first.find("card").unwrap(), card);
    assert_eq!([aim(first, "p2/hand"), aim(first, "card")], [(first.find("card").ok(), 0), (Some(post), 0)]);
    assert!(first.find("crate").is_err() && first.resource::<Total>().unwrap().0 == 9);
    assert!(world(&mut party, 2).find("card").is_err() && aim(world(&mut party, 2), "hand") == (None, 0));

    world(&mut party, 0).get_mut::<Replicated>(card).unwrap().audience = vec![2];
    step(&mut party, 30);
    assert_eq!([1, 2].map(|peer| world(&mut party, peer).find("card").is_ok()), [false, true]);
    assert_eq!(party.diff().unwrap()["agree"], true);
}

#[test]
fn a_dropped_player_resumes_with_held_keys_and_every_event_once_but_not_after_the_seat_is_given_up() {
    let mut party = party();
    assert_eq!(heard(&mut party, 0), ["Joined 1", "Joined 2"]);
    let say = |party: &mut Party, peer, text: &str| {
        let about = world(party, peer).find("p2").ok();
        world(party, peer).resource_mut::<Net>().unwrap().send(Say { player: 9, text: text.into(), about });
    };
    say(&mut party, 1, "be\u{1b}fore");
    party.app(1).unwrap().input(0, InputEvent::Press(Key::KeyD));
    step(&mut party, 9);
    party.link(1).unwrap().outage = 40;
    step(&mut party, 10);
    say(&mut party, 2, "meanwhile");
    step(&mut party, 20);
    say(&mut party, 1, "offline");
    let stopped = place(&mut party, 0, "p1").x;
    assert!(stopped < 1.0 && !world(&mut party, 1).resource::<Net>().unwrap().is_connected());
    assert!(!world(&mut party, 2).resource::<Net>().unwrap().players()[0].connected);
    step(&mut party, 120);
    assert_eq!(heard(&mut party, 0), ["Dropped 1", "Resumed 1"]);
    assert!(place(&mut party, 0, "p1").x > stopped + 4.0);
    for peer in [1, 2] {
        let about = world(&mut party, peer).find("p2").ok();
        assert_eq!(
            heard(&mut party, peer),
            ["1: before", "2: meanwhile", "1: offline"].map(|it| format!("{it} {about:?}"))
        );
    }

    party.link(2).unwrap().outage = 150;
    step(&mut party, 220);
    assert_eq!(heard(&mut party, 0), ["Dropped 2", "Left 2", "Joined 2"]);
}

#[test]
fn a_stalled_client_is_sent_a_bounded_amount_and_its_clock_recovers() {
    let mut party = party();
    party.app(2).unwrap().input(0, InputEvent::Press(Key::KeyD));
    party.link(1).unwrap().stall = 240;
    step(&mut party, 120);
    let sent = party.link(1).unwrap().bytes[1];
    step(&mut party, 100);
    assert_eq!(party.link(1).unwrap().bytes[1], sent);
    party.app(2).unwrap().input(0, InputEvent::Release(Key::KeyD));
    step(&mut party, 150);
    let diff = party.diff().unwrap();
    assert!(diff["agree"] == true && (4..=14).contains(&diff["clients"][0]["ahead"].as_i64().unwrap()), "{diff}");
    assert_eq!(heard(&mut party, 0), ["Joined 1", "Joined 2"]);
}

#[test]
fn a_server_that_is_restored_hears_again_what_its_clients_hold() {
    let mut party = party();
    let snapshot = world(&mut party, 0).snapshot().unwrap();
    party.app(1).unwrap().input(0, InputEvent::Press(Key::KeyD));
    step(&mut party, 60);
    world(&mut party, 0).restore(&snapshot).unwrap();
    step(&mut party, 60);
    assert!((3.0..6.0).contains(&place(&mut party, 0, "p1").x));
}

#[test]
fn alone_the_game_is_its_own_server_and_first_player() {
    let mut app = oriel_app::App::new(game).unwrap();
    app.step_frame().unwrap();
    app.input(0, InputEvent::Press(Key::KeyD));
    app.world_mut().unwrap().resource_mut::<Net>().unwrap().send(Say { text: "hi".into(), ..Say::default() });
    (0..3).for_each(|_| app.step_frame().unwrap());
    let world = app.world().unwrap();
    assert!((world.get::<Transform>(world.find("p1").unwrap()).unwrap().position.x - 0.3).abs() < 1e-6);
    assert_eq!(world.resource::<Heard>().unwrap().0, ["Joined 1", "1: hi None"]);
}

fn room() -> Room {
    block_on(Room::open(AppSettings::default(), game, "")).unwrap()
}

fn hello(build: &str, key: &str) -> Vec<u8> {
    encode(&vec![Up::Hello { build: build.into(), name: "\u{202e}Ann\n".into(), key: key.into(), is_new: true }])
}

/// Connects and says hello, and gives the seat or the refusal.
fn enter(room: &mut Room, line: u64, build: &str, key: &str) -> Result<u32> {
    room.server.connect(line, None);
    answer(room, line, &hello(build, key))
}

fn answer(room: &mut Room, line: u64, message: &[u8]) -> Result<u32> {
    room.receive(line, message).unwrap();
    let mut own = room.server.take_output().into_iter().filter(|it| it.0 == line).filter_map(|it| it.1);
    match own.next().map(|bytes| decode(&bytes).unwrap()) {
        Some(Down::Refused(error)) => Err(serde_json::from_str::<Error>(&error).unwrap()),
        Some(Down::Welcome { player, .. }) => Ok(player),
        _ => Ok(0),
    }
}

fn input(events: Vec<InputEvent>) -> Up {
    Up::Input { tick: 0, clock: 0, events }
}

#[test]
fn a_room_refuses_other_builds_a_third_player_and_all_that_a_client_may_not_say() {
    let mut room = room();
    let build = room.server.build().to_owned();
    let other = block_on(Room::open(AppSettings::default(), game, "edited")).unwrap().server.build().to_owned();
    let refusal = enter(&mut room, 1, &other, "first key").unwrap_err();
    assert_eq!(json!([refusal.code, refusal.detail]), json!(["build-mismatch", { "server": build, "client": other }]));
    assert_eq!(
        [(2, "first key"), (3, "other key"), (4, "first key")].map(|it| enter(&mut room, it.0, &build, it.1)),
        [Ok(1), Ok(2), Ok(1)]
    );
    assert_eq!(enter(&mut room, 5, &build, "third key").unwrap_err().code, Code::RoomFull);

    let event = |event: &str, fields: String| vec![Up::Event(Letter { number: 1, event: event.into(), fields })];
    let bad = [
        (event("Echo", "{}".into()), Code::MessageRefused),
        (event("Say", r#"{"text":1}"#.into()), Code::MessageRefused),
        (event("Say", json!({ "text": "x".repeat(1024) }).to_string()), Code::LimitExceeded),
        (vec![input(vec![InputEvent::Motion([f32::NAN; 2].into())])], Code::MessageRefused),
        (vec![input(vec![InputEvent::Action("cheat".into(), true)])], Code::MessageRefused),
        (vec![input(vec![InputEvent::Blur; 33])], Code::LimitExceeded),
        (vec![Up::Ack { updates: 99, letter: 0 }], Code::MessageRefused),
        (vec![Up::Ack { updates: 0, letter: 0 }; 4200], Code::LimitExceeded),
        (vec![Up::Ack { updates: 0, letter: 0 }; 6000], Code::LimitExceeded),
    ];
    for (line, (said, code)) in (10..).zip(bad) {
        assert_eq!(enter(&mut room, line, &build, "first key"), Ok(1));
        assert_eq!(answer(&mut room, line, &encode(&said)).unwrap_err().code, code, "{:?}", said[0]);
    }
    // The other never confirms an update.
    (0..602).for_each(|_| room.tick().unwrap());
    assert_eq!(
        room.server.take_output().iter().map(|it| it.1.is_some()).collect::<Vec<_>>(),
        [&[true; 31][..], &[false]].concat()
    );
}

#[test]
fn ticks_that_are_put_off_delay_no_state_and_count_against_a_clients_clock() {
    let mut room = room();
    let build = room.server.build().to_owned();
    enter(&mut room, 1, &build, "first key").unwrap();
    assert_eq!([room.server.ticks_due(), room.server.ticks_due()], [0, 0]);
    room.receive(1, &encode(&vec![Up::Input { tick: 7, clock: 0, events: Vec::new() }])).unwrap();
    (0..room.server.ticks_due()).for_each(|_| room.tick().unwrap());
    let Ok(Down::Update(update)) = decode(room.server.take_output()[0].1.as_ref().unwrap()) else { panic!() };
    assert_eq!((update.tick, update.slack), (3, Some((0, 5))));
}

#[test]
fn a_checkpoint_brings_back_the_state_and_the_seats() {
    let (mut old, mut new) = (room(), room());
    let build = old.server.build().to_owned();
    for (line, key) in [(1, "first key"), (2, "other key")] {
        enter(&mut old, line, &build, key).unwrap();
        old.receive(line, &encode(&vec![input(vec![InputEvent::Press(Key::KeyD)])])).unwrap();
    }
    (0..10).for_each(|_| old.tick().unwrap());
    let checkpoint = old.checkpoint().unwrap();
    assert_eq!(new.resume(&checkpoint[..checkpoint.len() - 1]).unwrap_err().code, Code::FileMalformed);
    assert_eq!(new.resume(&oriel_app::pack(&json!({ "format": 2 }), &[])).unwrap_err().code, Code::FormatTooNew);
    new.resume(&checkpoint).unwrap();
    assert_eq!(new.app.hash(), old.app.hash());
    assert_eq!(enter(&mut new, 1, &build, "other key"), Ok(2));
    (0..10).for_each(|_| new.tick().unwrap());
    let world = new.app.world().unwrap();
    assert!(
        (world.get::<Transform>(world.find("p1").unwrap()).unwrap().position.x - 1.0).abs() < 1e-4,
        "keys are let go"
    );
    assert_eq!(world.resource::<Net>().unwrap().players()[0].name, "Ann");
}

fn mutated(random: &mut Random, message: &[u8]) -> Vec<u8> {
    let (mut stream, mut bytes) = (random.stream("mutations"), message.to_vec());
    for _ in 0..=stream.below(3) {
        let (at, byte) = (stream.below(bytes.len() as u32) as usize, stream.below(256) as u8);
        match stream.below(4) {
            0 => bytes[at] = byte,
            1 => bytes[at] ^= 1 << (byte % 8),
            2 => drop(bytes.splice(at..=at, [0xff; 9].into_iter().take(usize::from(byte % 10)).chain([byte % 2]))),
            _ => bytes.truncate(at + 1),
        }
    }
    bytes
}

#[test]
fn mutated_messages_panic_neither_end() {
    let (mut room, mut random) = (room(), Random::new(13));
    let build = room.server.build().to_owned();
    let say =
        Letter { number: 1, event: "Say".into(), fields: json!({ "text": "hi", "about": 1u64 << 32 | 2 }).to_string() };
    let events = vec![
        InputEvent::Press(Key::KeyD),
        InputEvent::Touch(1, [3.0, 4.0].into()),
        InputEvent::LeftStick([0.5; 2].into()),
    ];
    let said = [
        hello(&build, "first key"),
        encode(&vec![input(events), Up::Ack { updates: 1, letter: 0 }]),
        encode(&vec![Up::Event(say)]),
    ];
    let (mut taken, mut told) = (0, Vec::new());
    for line in 0..3000 {
        room.server.connect(line, None);
        for (at, message) in said.iter().enumerate() {
            let is_mutated = at as u64 == line % 3;
            room.receive(line, &if is_mutated { mutated(&mut random, message) } else { message.clone() }).unwrap();
        }
        if line % 10 == 1 {
            room.tick().unwrap();
        }
        let output = room.server.take_output();
        taken += usize::from(output.iter().all(|it| it.1.is_some()));
        told = if output.len() == 2 && output[1].1.is_some() {
            output.into_iter().filter_map(|it| it.1).collect()
        } else {
            told
        };
        room.server.disconnect(line);
        room.server.take_output();
    }
    assert!((50..2900).contains(&taken), "some are taken and some refused: {taken}");

    let mut party = block_on(Party::new(AppSettings::default(), game, 1)).unwrap();
    let (app, mut refused) = (party.app(1).unwrap(), 0);
    for _ in 0..1000 {
        let update = mutated(&mut random, &told[1]);
        let hear = |client: &mut Client, world: &mut World| {
            client.hello(world)?;
            client.receive(world, &told[0]).and_then(|()| client.receive(world, &update))
        };
        refused += usize::from(Client::lend(app.world_mut().unwrap(), hear).unwrap().is_err());
        app.step_frame().unwrap();
    }
    assert!((50..990).contains(&refused), "{refused}");
}

#[test]
fn a_link_leads_to_its_rooms_socket() {
    let it =
        Invitation::parse("https://host:1/play/rooms/a-1/index.html?name=Zo%C3%AB+B%&ticket=t.t#top", "key").unwrap();
    assert_eq!([it.address, it.name, it.key], ["wss://host:1/play/rooms/a-1/socket?ticket=t.t", "Zoë B%", "key"]);
    for link in ["host/rooms/a/", "http://host/", "http://host/rooms/../", "httpx://host/rooms/a"] {
        assert_eq!(Invitation::parse(link, "").err().map(|error| error.code.clone()), Some(Code::InvalidValue));
    }
}
