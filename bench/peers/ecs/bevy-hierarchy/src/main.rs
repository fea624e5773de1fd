//! Bevy's side of the `hierarchy` workload. It answers `time` with the seconds that one propagation took, and any
//! other line with the sum of all world positions.

#[path = "../../src/forest.rs"]
mod forest;

use std::time::Instant;

use bevy_app::{App, PostUpdate, TaskPoolPlugin};
use bevy_ecs::hierarchy::ChildOf;
use bevy_transform::{prelude::*, systems::StaticTransformOptimizations};
use forest::*;

fn main() {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TransformPlugin));
    if std::env::args().any(|argument| argument == "no-static-optimizations") {
        app.insert_resource(StaticTransformOptimizations::Disabled);
    }
    let (world, mut nodes, mut choices) = (app.world_mut(), Vec::new(), rounds(MOVED, NODES));
    for node in 0..NODES {
        let mut transform = Transform::from_translation(pose(node).0.into());
        transform.rotate_y(pose(node).1);
        nodes.push(match parent(node) {
            Some(parent) => world.spawn((transform, ChildOf(nodes[parent]))).id(),
            None => world.spawn(transform).id(),
        });
    }
    for question in std::io::stdin().lines().map_while(Result::ok) {
        if question == "time" {
            for node in choices.next().into_iter().flatten() {
                world.get_mut::<Transform>(nodes[node]).unwrap().translation.x += 1.0;
            }
            let start = Instant::now();
            world.run_schedule(PostUpdate);
            println!("{}", start.elapsed().as_secs_f64());
        } else {
            let mut placed = world.query::<&GlobalTransform>();
            println!("{}", placed.iter(world).map(|it| f64::from(it.translation().element_sum())).sum::<f64>());
        }
    }
}
