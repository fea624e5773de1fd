//! Propagating transforms after 1% of the nodes have moved.
//!
//! Bevy runs in a process of its own. Built into this one, it would share Oriel's glam, whose SIMD is turned off.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    time::Duration,
};

use oriel_core::math::Quat;
use oriel_ecs::{ChildOf, World};
use oriel_scene::{GlobalTransform, Transform};

use crate::{forest::*, race::*};

const PEER: &str = "bevy-hierarchy";

pub fn propagate() -> Race {
    let (mut race, mut world) = (Race::in_microseconds(), World::new(0));
    race.tolerance = 1e-6;
    world.set_threads(1);
    oriel_plugin::Plugins::new()
        .start(&mut world, |scope| oriel_scene::plugin(scope, oriel_assets::Catalog::default()))
        .unwrap();
    let (mut nodes, mut choices) = (Vec::new(), rounds(MOVED, NODES));
    for node in 0..NODES {
        let transform = Transform::at(pose(node).0.into()).with_rotation(Quat::from_rotation_y(pose(node).1));
        let spawned = match parent(node) {
            Some(parent) => world.spawn((transform, ChildOf(nodes[parent]))),
            None => world.spawn(transform),
        };
        nodes.push(spawned.unwrap());
    }
    let time = move |world: &mut World| {
        choices
            .next()
            .into_iter()
            .flatten()
            .for_each(|it| world.get_mut::<Transform>(nodes[it]).unwrap().position.x += 1.0);
        timed(|| oriel_scene::propagate(world).unwrap())
    };
    let result = |world: &mut World| {
        world.query::<&GlobalTransform, ()>().unwrap().iter().map(|it| f64::from(it.position().element_sum())).sum()
    };
    race.add((ORIEL, "propagate"), world, time, result);

    // Under `cargo run`, build the peer. A copied binary finds it ready beside itself.
    if let Some(cargo) = std::env::var_os("CARGO") {
        let mut build = Command::new(cargo);
        build.args(["build", "--release", "-p", PEER]).current_dir(env!("CARGO_MANIFEST_DIR"));
        assert!(build.status().is_ok_and(|status| status.success()), "{PEER} did not build");
    }
    for form in ["static-optimizations", "no-static-optimizations"] {
        let time = |peer: &mut Peer| Duration::from_secs_f64(peer.ask("time"));
        race.add(("bevy_transform", form), Peer::start(form), time, |peer| peer.ask("result"));
    }
    race
}

/// Answers each line with a number, and ends with its input.
struct Peer(Child);

impl Peer {
    fn start(form: &str) -> Self {
        let program = std::env::current_exe().unwrap().with_file_name(PEER);
        let child = Command::new(&program).arg(form).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        Self(child.unwrap_or_else(|error| panic!("{}: {error}", program.display())))
    }

    fn ask(&mut self, question: &str) -> f64 {
        writeln!(self.0.stdin.as_mut().unwrap(), "{question}").unwrap();
        BufReader::new(self.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap().parse().unwrap()
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}
