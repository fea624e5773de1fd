//! The `platformer` template, played by its own playtests.

use tempfile::TempDir;

use crate::templates::{self, shot_in_both, win};

const WINNING: &str = "finishes";

fn new(language: &str) -> TempDir {
    templates::new("platformer", language)
}

#[test]
fn typescript_finishes_both_levels_with_one_hash_natively_and_in_chromium_and_builds_no_pipeline_in_play() {
    let project = new("ts");
    assert_eq!(win(project.path(), &[WINNING], 1), win(project.path(), &["--no-gpu", "--web"], 5));
}

#[test]
fn rust_finishes_both_levels_with_one_hash_natively_and_in_chromium() {
    let project = new("rust");
    assert_eq!(win(project.path(), &["--no-gpu"], 5), win(project.path(), &["--no-gpu", "--web", WINNING], 1));
}

#[test]
fn it_looks_the_same_natively_and_in_chromium() {
    let (native, unlike) = shot_in_both(new("ts").path(), "320x208", 8);
    assert!(unlike < native.len() / 100, "{unlike} pixels differ");
    assert!(native.iter().filter(|pixel| **pixel == [0x8f, 0xdc, 0x5a, 255]).count() > 300, "its grass is seen");
}

#[cfg(unix)]
#[test]
fn its_code_art_and_tests_have_the_right_types() {
    templates::check_types(new("ts").path());
}
