//! The `platformer` template, played by its own playtests.

use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use crate::support::{Picture, folder, oriel};

const WINNING: &str = "finishes";

fn new(language: &str) -> TempDir {
    let project = folder();
    oriel(project.path(), &["new", ".", "--template", "platformer", "--lang", language]).value();
    project
}

/// Passes so many playtests with no GPU, and gives the hash that the winning one prints.
#[track_caller]
fn win(project: &Path, flags: &[&str], count: u32) -> String {
    let answer = oriel(project, &[&["test", "--no-gpu"], flags].concat());
    let hash = answer.stderr.split_once("with the hash ").map(|(_, rest)| rest[..16].to_owned());
    assert_eq!(answer.value()["passed"], count);
    hash.expect("the winning test prints its hash")
}

#[test]
fn typescript_finishes_both_levels_with_one_hash_natively_and_in_chromium() {
    let project = new("ts");
    assert_eq!(win(project.path(), &[], 5), win(project.path(), &["--web", WINNING], 1));
}

#[test]
fn rust_finishes_both_levels_with_one_hash_natively_and_in_chromium() {
    let project = new("rust");
    assert_eq!(win(project.path(), &[], 5), win(project.path(), &["--web", WINNING], 1));
}

#[test]
fn it_looks_the_same_natively_and_in_chromium() {
    let project = new("ts");
    let [native, web] = [&[][..], &["--web"]].map(|host| {
        let flags = ["run", "--headless", "--ticks", "2", "--size", "320x208", "--shot", "shot.png"];
        oriel(project.path(), &[&flags, host].concat()).value();
        Picture::read(&project.path().join("shot.png")).pixels
    });
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 8);
    let unlike = native.iter().zip(&web).filter(differs).count();
    assert!(unlike < native.len() / 100, "{unlike} pixels differ");
    assert!(native.iter().filter(|pixel| **pixel == [0x8f, 0xdc, 0x5a, 255]).count() > 300, "its grass is seen");
}

#[cfg(unix)]
#[test]
fn its_code_art_and_tests_have_the_right_types() {
    let project = new("ts");
    let modules = crate::support::repository().join("node_modules");
    std::os::unix::fs::symlink(modules, project.path().join("node_modules")).unwrap();
    let checked = oriel(project.path(), &["check"]).value();
    assert_eq!(json!([checked["typesChecked"], checked["warnings"]]), json!([true, []]));
}
