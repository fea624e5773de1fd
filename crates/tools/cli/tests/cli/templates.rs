//! What the tests of each whole game ask of its template.

use std::path::Path;

use tempfile::TempDir;

use crate::support::{Picture, folder, oriel};

pub fn new(template: &str, language: &str) -> TempDir {
    let project = folder();
    oriel(project.path(), &["new", ".", "--template", template, "--lang", language]).value();
    project
}

/// Passes so many playtests, and gives the hash that the winning one prints. With a GPU, that one also takes pictures
/// and counts the pipelines that were built for them.
#[track_caller]
pub fn win(project: &Path, flags: &[&str], count: u32) -> String {
    let answer = oriel(project, &[&["test"], flags].concat());
    let has_counted = answer.stderr.contains("pipelines were built ahead");
    let hash = answer.stderr.split_once("with the hash ").map(|(_, rest)| rest[..16].to_owned());
    assert_eq!(answer.value()["passed"], count);
    assert_eq!(has_counted, !flags.contains(&"--no-gpu"));
    hash.expect("the winning test prints its hash")
}

/// The native picture of a game's start, and how many of Chromium's pixels are more than `steps` from it.
pub fn shot_in_both(project: &Path, size: &str, steps: u8) -> (Vec<[u8; 4]>, usize) {
    let [native, web] = [&[][..], &["--web"]].map(|host| {
        let flags = ["run", "--headless", "--ticks", "2", "--size", size, "--shot", "shot.png"];
        oriel(project, &[&flags, host].concat()).value();
        Picture::read(&project.join("shot.png")).pixels
    });
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > steps);
    let unlike = native.iter().zip(&web).filter(differs).count();
    (native, unlike)
}

/// Checks a project's types with the checkout's own `tsc`.
#[cfg(unix)]
#[track_caller]
pub fn check_types(project: &Path) {
    use serde_json::json;

    let modules = crate::support::repository().join("node_modules");
    std::os::unix::fs::symlink(modules, project.join("node_modules")).unwrap();
    let checked = oriel(project, &["check"]).value();
    assert_eq!(json!([checked["typesChecked"], checked["warnings"]]), json!([true, []]));
}
