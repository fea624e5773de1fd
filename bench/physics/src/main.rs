//! The `physics` suite: a whole tick of an App beside a step of bare Rapier, with the same cubes.
//!
//! Invariant: the two sides step in turn, and a figure counts only if both had the same bodies awake throughout and
//! left them in the same places. Usage: `physics-bench [--json] [--tiny]`.

mod sides;

use std::time::Instant;

use oriel_core::{
    Result, Value, json,
    math::{Vec3, vec3},
};
use sides::{Bare, Engine, Scene, Side};

/// Steps before the measured ones: enough for what can sleep to do so.
const WARM_UP: u32 = 150;

fn main() -> Result<()> {
    let has = |flag: &str| std::env::args().any(|argument| argument == flag);
    let (count, steps) = if has("--tiny") { (50, 10) } else { (5000, 300) };
    // Cubes in stacks of this height, a little askew.
    let stacks = |high: usize| {
        let place = |nth: usize| {
            let (stack, level) = (nth / high, nth % high);
            vec3((stack % 50) as f32 * 2.0 + level as f32 * 0.05, 0.5 + level as f32, (stack / 50) as f32 * 2.0)
        };
        (0..count).map(place).collect()
    };
    let rows = [
        ("active-5k", Scene { cubes: stacks(5), floor: Some(Vec3::X) }),
        ("falling-5k", Scene { cubes: stacks(1), floor: None }),
        ("sleeping-5k", Scene { cubes: stacks(5), floor: Some(Vec3::ZERO) }),
    ];
    let rows = rows.iter().map(|(name, scene)| race(name, scene, steps)).collect::<Result<Vec<_>>>()?;
    if has("--json") {
        println!("{}", json!({ "rows": rows }));
    }
    Ok(())
}

fn race(workload: &str, scene: &Scene, steps: u32) -> Result<Value> {
    let (mut engine, mut bare) = (Engine::new(scene)?, Bare::new(scene));
    (0..WARM_UP).for_each(|_| _ = (engine.step(), bare.step()));
    let awake = if scene.floor == Some(Vec3::ZERO) { 0 } else { scene.cubes.len() };
    let (before, mut times) = (engine.synced(), [Vec::new(), Vec::new()]);
    for _ in 0..steps {
        for (side, times) in [&mut engine as &mut dyn Side, &mut bare].into_iter().zip(&mut times) {
            let start = Instant::now();
            side.step();
            times.push(start.elapsed().as_secs_f64() * 1e6);
            assert_eq!(side.awake(), awake, "{workload}: the cubes that are awake");
        }
    }
    let synced = (engine.synced() - before) as f64 / f64::from(steps);
    assert!(awake > 0 || synced == 0.0, "{workload}: {synced} sleeping bodies were synced in each tick");
    let apart =
        engine.places().iter().zip(bare.places()).map(|(ours, theirs)| ours.distance(theirs)).fold(0.0, f32::max);
    assert!(apart < 0.1, "{workload}: a cube is {apart} m from where Rapier has it");

    let [ours, peer] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    let ratio = peer / ours;
    eprintln!(
        "{workload:12} oriel {ours:9.1} us   rapier {peer:9.1} us   ratio {ratio:.2}   {synced} synced in a tick"
    );
    Ok(json!({
        "workload": workload, "unit": "us", "oriel": ours, "peer": peer, "peerName": "rapier3d", "ratio": ratio,
        "synced": synced,
    }))
}
