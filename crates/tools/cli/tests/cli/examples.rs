//! The whole games under `examples/`.

use serde_json::json;

use crate::support::{Session, oriel, repository};

fn passes(game: &str, tests: u64, flags: &[&str]) {
    let project = repository().join("examples").join(game);
    let checked = oriel(&project, &["check"]).value();
    assert_eq!(json!([checked["typesChecked"], checked["warnings"]]), json!([true, []]));
    assert_eq!(oriel(&project, &[&["test", "--no-gpu"], flags].concat()).value()["passed"], tests);
}

#[test]
fn the_puzzle_is_won_and_lost_and_goes_on_from_a_save() {
    passes("topple", 3, &[]);
}

#[test]
fn the_game_for_two_plays_at_one_keyboard_and_in_a_room() {
    passes("sumo", 5, &[]);
}

#[test]
fn the_shooter_plays_and_has_its_particles_ready_from_the_start() {
    passes("swarm", 4, &[]);
    let project = repository().join("examples/swarm");
    let session = Session::start(&project, &["--size", "320x180"]);
    session.line("step 1").value();
    session.line("shot").value();
    let pipelines = session.line("report").value()["pipelines"].take();
    assert_eq!(pipelines["duringPlay"], 0, "{pipelines}");
}
