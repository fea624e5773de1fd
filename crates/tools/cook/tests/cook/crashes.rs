//! Cooks that are killed, or that race.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use oriel_cook::cook_project;

use crate::{mutation::Random, scenes::nesting, support::*};

/// Names the project that this test binary, started again, should cook.
const VICTIM: &str = "ORIEL_TEST_COOK";

/// Writes sources that differ with `edition`, and removes one sidecar for the cook to write again.
fn edit(project: &Project, edition: u8) {
    for at in 0..4 {
        let model = Model::new().textured(&format!("{at}.png"));
        project
            .write(&format!("{at}.png"), png(8, &[[edition, at, 0, 255]; 64]))
            .write(&format!("{at}.glb"), model.glb());
        project.write(&format!("{at}.scene.json"), nesting(&format!("{}.glb", (at + edition) % 4)));
    }
    let _ = fs::remove_file(project.file(&format!("{}.png.meta.json", edition % 4)));
}

fn loads(project: &Project) -> Vec<u8> {
    let output = project.output();
    assert_eq!(output.catalog.rows().filter(|row| !output.bytes(row).is_empty()).count(), 24);
    output.catalog.encode()
}

#[test]
fn a_cook_killed_at_any_point_leaves_a_project_that_loads_and_cooks_to_the_same_bytes() {
    if let Some(project) = env::var_os(VICTIM) {
        println!("\ncooking");
        // It never ends by itself, so every kill lands inside a cook.
        loop {
            cook_project(project.as_ref(), schemas(), true, &|_, _| {}).unwrap();
        }
    }
    let (project, untouched, mut random) = (Project::new(), Project::new(), Random(4));
    edit(&project, 0);
    project.counts();
    let mut interrupted = 0;
    for edition in 1..=100 {
        let before = loads(&project);
        [&project, &untouched].into_iter().for_each(|project| edit(project, edition));
        let start = std::time::Instant::now();
        untouched.counts();
        let pause = start.elapsed().mul_f64(random.below(150) as f64 / 100.0).min(Duration::from_millis(100));
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--nocapture", "a_cook_killed_at_any_point"]).env(VICTIM, project.root()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        assert!(BufReader::new(child.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap() == "cooking"));
        thread::sleep(pause);
        child.kill().unwrap();
        child.wait().unwrap();

        let (left, after) = (loads(&project), loads(&untouched));
        assert!(left == before || left == after, "edition {edition}");
        interrupted += u32::from(left == before);
        project.counts();
        assert!(loads(&project) == after, "edition {edition}");
    }
    assert!(interrupted > 0, "no kill came before publication");
}

#[test]
fn cooks_at_once_take_turns() {
    let (project, alone) = (Project::new(), Project::new());
    [&project, &alone].into_iter().for_each(|project| edit(project, 0));
    let mut counts =
        thread::scope(|scope| [(); 3].map(|()| scope.spawn(|| project.counts())).map(|cook| cook.join().unwrap()));
    counts.sort();
    assert_eq!(counts, [(0, 12), (0, 12), (12, 0)]);
    alone.counts();
    assert!(loads(&project) == loads(&alone));
}
