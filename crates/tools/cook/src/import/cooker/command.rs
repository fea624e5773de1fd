//! A cooker that is an executable: the source goes to its standard input, and the asset is its standard output.
//!
//! Invariant: its streams are files, not pipes, so neither it nor a child that it leaves behind can hold up the cook.

use std::{
    fs::File,
    io::{self, Read, Seek, Write},
    process::{Child, Command, ExitStatus},
    thread,
    time::{Duration, Instant},
};

use oriel_core::{Error, Result, at_most, codes};

use super::{Cooker, MOST_BYTES};
use crate::{files, import::Import};

/// How much of the end of its standard error is reported.
const MESSAGE_BYTES: usize = 2000;

pub fn run(import: &mut Import, cooker: &Cooker, source: &[u8]) -> Result<Vec<u8>> {
    let failed = |status, message| Error::from(codes::CookerFailed { kind: cooker.kind.clone(), status, message });
    let broken = |error: io::Error| failed(None, format!("`{}`: {error}", cooker.declared.command[0]));
    let (mut child, streams) = start(cooker, &import.source.path, source).map_err(broken)?;
    let status = wait(&mut child, cooker, &streams).inspect_err(|_| drop(child.kill().and_then(|()| child.wait())))?;
    let [output, errors] = streams.map(|mut stream| {
        let mut bytes = Vec::new();
        stream.rewind().and_then(|()| stream.take(MOST_BYTES).read_to_end(&mut bytes)).map(|_| bytes)
    });
    let errors = errors.map_err(broken)?;
    let message = String::from_utf8_lossy(&errors[errors.len().saturating_sub(MESSAGE_BYTES)..]).trim().to_owned();
    if !status.success() {
        return Err(failed(status.code(), if message.is_empty() { status.to_string() } else { message }));
    }
    if !message.is_empty() {
        import.warn(failed(status.code(), message).with_expected("a cooker with nothing to warn of"));
    }
    output.map_err(broken)
}

/// Also returns its standard output and its standard error.
fn start(cooker: &Cooker, path: &str, source: &[u8]) -> io::Result<(Child, [File; 2])> {
    let (mut input, output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    input.write_all(source).and_then(|()| input.rewind())?;
    let (program, arguments) = cooker.declared.command.split_first().expect("it was checked");
    let own = Some(cooker.project.join(program)).filter(|file| file.is_file());
    let mut command = Command::new(own.unwrap_or(program.into()));
    command.args(arguments).current_dir(&cooker.project).env("ORIEL_SOURCE", path);
    let child = command.stdin(input).stdout(output.try_clone()?).stderr(errors.try_clone()?).spawn()?;
    Ok((child, [output, errors]))
}

fn wait(child: &mut Child, cooker: &Cooker, streams: &[File; 2]) -> Result<ExitStatus> {
    let (started, lost) = (Instant::now(), files::failure(&cooker.declared.command[0]));
    loop {
        let status = child.try_wait().map_err(&lost)?;
        for stream in streams {
            at_most("bytes from a cooker", stream.metadata().map_err(&lost)?.len(), MOST_BYTES)?;
        }
        if let Some(status) = status {
            return Ok(status);
        }
        if started.elapsed().as_secs_f64() > cooker.seconds() {
            return Err(codes::CookerTimeout { kind: cooker.kind.clone(), seconds: cooker.seconds() }.into());
        }
        thread::sleep((started.elapsed() / 8).clamp(Duration::from_micros(200), Duration::from_millis(20)));
    }
}
