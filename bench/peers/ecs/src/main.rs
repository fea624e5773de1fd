//! The `ecs` suite: Oriel's World beside `bevy_ecs`, `hecs` and plain loops.
//!
//! Arguments name the workloads to run; with none, all run. Every form's time goes to standard error, and the last
//! line of standard output is a row for each workload and peer, with that peer's fastest form.

mod changes;
mod components;
mod forest;
mod hierarchy;
mod iterate;
mod race;
mod structure;
mod whole;

use std::process::ExitCode;

use oriel_core::json;
use race::Race;

type Workload = (&'static str, fn() -> Race);

const WORKLOADS: [Workload; 11] = [
    ("iterate", iterate::rows),
    ("iterate-spans", iterate::spans),
    ("fragmented", iterate::fragmented),
    ("spawn", structure::spawn),
    ("add-remove", structure::add_remove),
    ("random-get", structure::random_get),
    ("changed-none", || changes::find(0)),
    ("changed-few", || changes::find(1000)),
    ("hierarchy", hierarchy::propagate),
    ("snapshot", whole::snapshot),
    ("kernel", whole::kernel),
];

fn main() -> ExitCode {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--json").collect();
    let names = WORKLOADS.map(|(name, _)| name);
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no workload `{unknown}`; choose from {}", names.join(", "));
        return ExitCode::from(2);
    }
    let workloads = WORKLOADS.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|other| other == name));
    let rows: Vec<_> = workloads.flat_map(|(name, race)| race().run(name)).collect();
    println!("{}", json!({ "rows": rows }));
    ExitCode::SUCCESS
}
