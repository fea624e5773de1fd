//! `oriel test`.

use std::{collections::BTreeSet, time::Instant};

use oriel_core::{Error, Result, Value, codes, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};

use crate::{
    Context,
    context::note,
    playtest::{self, Failure, Options, Suite},
};

/// How many failures a reply holds. All are printed.
const LISTED: usize = 5;

arguments!(Test {
    /// Runs only the tests that have this in their file's path or their name.
    filter: Vec<String> = Parameter::positional("WORDS", Kind::Words),
    /// Plays the game in a headless Chromium.
    web: bool = Parameter::flag(),
    /// Plays each test twice, once through restores into new processes, and compares every tick.
    determinism: bool = Parameter::flag(),
    /// Writes the pictures that are missing or differ, instead of failing.
    update: bool = Parameter::flag(),
    /// Simulates without drawing, so no GPU is needed. A test of a picture then fails.
    no_gpu: bool = Parameter::flag(),
    /// Builds a Rust game with all optimisations.
    release: bool = Parameter::flag(),
    /// The most seconds that one test may take; 300 by default.
    timeout: Option<f64> = Parameter::option("SECONDS", Kind::Number(0.1, 86_400.0)),
});

pub fn operation() -> Operation<Context> {
    Operation::new("test", "Plays the game as `tests/*.test.ts` say, and checks it.", test)
        .with_description(
            "The reply has `passed` and `failed`. Any failure gives the error `tests-failed`, whose detail has both \
             counts, and `failures` with each one's `error`, `picture`, `snapshot`, `replay` and `log`.",
        )
        .with_example("oriel test --determinism")
}

fn test(context: &Context, test: Test) -> Result<Reply> {
    let Test { filter, web, determinism, update, no_gpu, release, timeout } = test;
    let options = Options { web, draw: !no_gpu, release, determinism, update, seconds: timeout.unwrap_or(300.0) };
    let (project, filter) = (context.project()?, filter.join(" ").to_lowercase());
    let is_chosen = |title: &str| title.to_lowercase().contains(&filter);
    let (results, mut stems) = (playtest::fresh_results(&project)?, BTreeSet::new());
    let (mut passed, mut failures) = (0, Vec::new());
    let mut judge = |title: String, began: Instant, failure: Option<Failure>| match failure {
        None => {
            note(format_args!("ok      {title} ({:.1} s)", began.elapsed().as_secs_f32()));
            passed += 1;
        }
        Some(failure) => {
            let left = [("picture", &failure.picture), ("snapshot", &failure.snapshot), ("replay", &failure.replay)];
            let left: String =
                left.iter().filter_map(|(what, it)| Some(format!("\n  {what}: {}", it.as_ref()?))).collect();
            let log: String = failure.log.iter().map(|line| format!("\n  log: {line}")).collect();
            note(format_args!("FAILED  {title}\n{}{left}{log}\n", failure.error));
            failures.push((title, failure));
        }
    };
    for file in playtest::files(&project) {
        match Suite::load(&project, &file) {
            Err(error) => judge(file, Instant::now(), Some(error.into())),
            Ok(suite) => {
                for (test, title) in suite.tests.iter().map(|test| (test, format!("{file}: {}", test.name))) {
                    if is_chosen(&title) {
                        let stem = results.join(unique_stem(&test.name, &mut stems));
                        judge(title, Instant::now(), suite.run(context, &project, &options, test, stem)?);
                    }
                }
            }
        }
    }

    let failed = failures.len() as u64;
    if passed + failed == 0 {
        let reason = format!("no test in `tests/*.test.ts` matches `{filter}`");
        let no_file = Error::from(codes::FileNotFound { file: "tests/*.test.ts".into() });
        let no_file = no_file.with_hint("write one: `oriel docs playtests` says how");
        return Err(if filter.is_empty() { no_file } else { codes::Usage { reason }.into() });
    }
    if failed > 0 {
        let describe = |(title, failure): &(String, Failure)| {
            let mut described = json!(failure);
            described["test"] = title.as_str().into();
            described
        };
        // A person has just read them.
        let listed = if context.json { LISTED } else { 0 };
        let failures: Vec<Value> = failures.iter().take(listed).map(describe).collect();
        return Err(codes::TestsFailed { passed, failed, failures }.into());
    }
    Ok(Reply { value: json!({ "passed": passed, "failed": 0 }), text: format!("Passed {passed}.") })
}

/// A file name that follows from a test's name, and that no other test of this run has.
fn unique_stem(name: &str, taken: &mut BTreeSet<String>) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let base = format!("{:.80}", words.collect::<Vec<_>>().join("-").to_lowercase());
    let mut stems =
        (1..).map(|count| if count == 1 && !base.is_empty() { base.clone() } else { format!("{base}{count}") });
    stems.find(|stem| taken.insert(stem.clone())).expect("there is no end to them")
}
