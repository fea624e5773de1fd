//! The render workloads as an ordinary game: one entity for each object, moved by ordinary systems.

mod particles;
mod solids;
mod sprites;
mod workload;

use oriel::{Value, json, prelude::*};
use workload::{Workload, cpu_seconds};

fn game(scope: &mut Scope) -> Result<()> {
    let workload = Workload::new(scope.world().resource::<Page>()?.data());
    let (first, last, mut frame, mut start) = (workload.warmup + 1, workload.warmup + workload.frames, 0, None);
    scope.system(Update, move || {
        frame += 1;
        if frame == first {
            start = cpu_seconds();
        } else if frame == last {
            let cpu = cpu_seconds().zip(start).map(|(end, start)| (end - start) / (last - first) as f64);
            println!("{}", json!({ "cpu": cpu }));
        }
    })?;
    match &*workload.kind {
        "sprites" => sprites::plugin(scope, workload),
        "particles" => particles::plugin(scope, workload),
        _ => solids::plugin(scope, workload),
    }
}

oriel::main!(game);
