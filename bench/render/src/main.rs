//! Draws a render workload with Oriel, offscreen, and prints its figures as one line of JSON.
//!
//! Usage: `render-bench WORKLOAD_JSON`.

mod game;
mod workload;

use std::{collections::BTreeMap, error::Error, fs, io::BufReader, sync::mpsc};

use oriel::prelude::Update;
use oriel_app::{Launch, Measure};
use oriel_assets::Catalog;
use oriel_native::Job;
use workload::{Workload, cpu_seconds, thumbnail};

fn main() -> Result<(), Box<dyn Error>> {
    let workload @ Workload { size, warmup, frames, .. } = Workload::from_arguments();
    // The game makes all of its assets, so its catalog is empty.
    let cooked = workload.picture.with_file_name("cooked");
    fs::create_dir_all(&cooked)?;
    fs::write(cooked.join(Catalog::FILE), Catalog::default().encode())?;
    let measure = Some(Measure { warmup, frames });
    let launch = Launch { viewport: size, headless: true, shot: true, measure, ..Launch::default() };
    let (picture, (sender, cpu)) = (workload.picture.clone(), mpsc::channel());
    let job = Job { launch, cooked, shot: Some(picture.clone()), ..Job::default() };

    let outcome = oriel_native::run(&job, move |scope| {
        let mut frame = 0;
        scope.system(Update, move || {
            frame += 1;
            if frame == warmup + 1 || frame == warmup + frames {
                let _ = sender.send(cpu_seconds());
            }
        })?;
        game::game(scope, workload)
    })?;
    if let Some(error) = outcome.errors.first() {
        return Err(error.clone().into());
    }

    let mut reader = png::Decoder::new(BufReader::new(fs::File::open(picture)?)).read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().ok_or("the picture is too large")?];
    reader.next_frame(&mut pixels)?;
    let measured = outcome.measured.ok_or("nothing was measured")?;
    let figures = serde_json::json!({
        "frame": measured.seconds_per_frame,
        "p99": measured.p99_seconds,
        "cpu": cpu.recv()?.zip(cpu.recv()?).map(|(start, end)| (end - start) / (frames - 1) as f64),
        "simulation": measured.cpu_seconds,
        "gpu": measured.gpu_seconds,
        "passes": measured.passes.iter().map(|pass| (&pass.name, pass.seconds)).collect::<BTreeMap<_, _>>(),
        "thumbnail": thumbnail(&pixels, size),
    });
    println!("{figures}");
    Ok(())
}
