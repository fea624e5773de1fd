//! Rust's kernels on lanes in a browser. These compile the standard library, so only `./x test --full` runs them.

use serde_json::Value;

use crate::support::{Session, folder, oriel, repository};

#[test]
#[ignore = "needs the build with shared memory"]
fn kernels_run_on_lanes_with_the_native_hash_and_a_panic_in_one_is_named() {
    let here = repository().join("examples/orbits");
    let native = oriel(&here, &["run", "--no-gpu", "--ticks", "10"]).value();
    let session = Session::start(&here, &["--web", "--no-gpu", "--workers", "kernels=true"]);
    assert_eq!(session.run(&["step", "10"]).value()["hash"], native["hash"]);
    let eval = |code| -> Value { session.run(&["eval", code]).value()["result"].clone() };
    assert!(eval("world.resource('Work').shared").as_u64().unwrap() > 0);

    eval(
        "world.mut(world.query({ with: [componentNamed('Grain')] }).entities().at(-1), Transform).position = [0, 0, 0]",
    );
    let failure = &session.run(&["step", "1"]).error("game-ended")["cause"];
    assert!(failure["detail"]["system"] == "fall" && failure.to_string().contains("into the star"), "{failure}");
}

#[test]
#[ignore = "needs the build with shared memory"]
fn a_build_with_kernels_ships_both_memories_and_plays_with_and_without_isolation() {
    let (here, out) = (repository().join("examples/orbits"), folder());
    let site = out.path().join("site").display().to_string();
    oriel(&here, &["build", "--web", "--debug", "--out", &site]).value();
    let listing = std::fs::read_to_string(out.path().join("site/build.json")).unwrap();
    assert!(listing.contains("game/shared/game_bg.wasm") && listing.contains("game/game_bg.wasm"));
    oriel(&here, &["verify", &site, "--ticks", "5"]).value();
}
