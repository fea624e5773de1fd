//! A Chromium of the command's own.
//!
//! Invariant: the browser, its children and its profile end with the [`Browser`]. If this process is killed
//! outright, the browser still ends, because its debugging pipe closes.

use std::{
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use oriel_app::Launch;
use oriel_core::{Error, Result, codes};
use tempfile::TempDir;

use crate::files;

const NAMES: [&str; 5] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chromium-headless-shell"];
/// Shared with the browser tests, so it is data.
const FLAGS: &str = include_str!("../../../../../web/chromium-flags.json");
const LOG: &str = "log.txt";

/// The browser that `ORIEL_CHROMIUM` names, or else the first on the PATH.
pub fn chromium() -> Result<PathBuf> {
    let missing = || Error::from(codes::BrowserNotFound {});
    match env::var_os("ORIEL_CHROMIUM").filter(|named| !named.is_empty()) {
        Some(named) => which::which(&named).map_err(|_| {
            missing().with_expected(format!("a program at `{}`, which ORIEL_CHROMIUM names", named.display()))
        }),
        None => NAMES.iter().find_map(|name| which::which(name).ok()).ok_or_else(missing),
    }
}

/// What WebGPU draws with.
#[derive(Clone, Copy, PartialEq)]
pub enum Adapter {
    Hardware,
    Software,
}

impl Adapter {
    /// The machine's GPU, if it has one and there is something to draw.
    pub fn best(draw: bool) -> Self {
        let has_gpu = || pollster::block_on(oriel_render::probe_adapter()).is_ok_and(|adapter| !adapter.software);
        if draw && has_gpu() { Self::Hardware } else { Self::Software }
    }
}

pub struct Browser {
    program: PathBuf,
    process: Child,
    /// Holds the profile, the log and the browser's temporary files.
    folder: TempDir,
    heard: Instant,
    patience: Duration,
}

impl Browser {
    /// Opens a page in a new browser. A benchmark's does not wait for its imaginary display.
    pub fn open(address: &str, adapter: Adapter, launch: &Launch) -> Result<Self> {
        let (program, patience, folder) = (chromium()?, patience()?, files::scratch()?);
        let log = folder.path().join(LOG);
        let log = File::create(&log).map_err(|error| files::failure(&log, &error))?;

        let mut command = platform::command(&program);
        command.args(flags("always")).args(launch.headless.then_some("--headless")).args(match adapter {
            Adapter::Hardware if cfg!(target_os = "linux") => flags("vulkan"),
            Adapter::Hardware => flags("hardware"),
            Adapter::Software => flags("software"),
        });
        if launch.measure.is_some() {
            command.args(flags("unpaced"));
        }
        command.arg(format!("--user-data-dir={}", folder.path().join("profile").display())).arg(address);
        // Otherwise it would leave its lock in the system's folder, and crash reports in the user's.
        command.env("TMPDIR", folder.path()).env("BREAKPAD_DUMP_LOCATION", folder.path());
        match command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log).spawn() {
            Ok(process) => Ok(Self { program, process, folder, heard: Instant::now(), patience }),
            Err(error) => Err(failure(&program, &format!("it did not start: {error}"), "")),
        }
    }

    /// Fails if the browser has ended, or if its page has not been `heard` for too long.
    pub fn check(&mut self, heard: bool) -> Result<()> {
        if heard {
            self.heard = Instant::now();
        } else if let Ok(Some(status)) = self.process.try_wait() {
            return Err(self.failure(&format!("it ended early, with {status}")));
        } else if self.heard.elapsed() > self.patience {
            return Err(self.failure(&format!("its page was silent for {} s", self.patience.as_secs())));
        }
        Ok(())
    }

    /// An error that carries the end of the browser's log.
    fn failure(&self, reason: &str) -> Error {
        let log = fs::read(self.folder.path().join(LOG)).unwrap_or_default();
        failure(&self.program, reason, &String::from_utf8_lossy(&log[log.len().saturating_sub(2000)..]))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        platform::kill(&mut self.process);
        let _ = self.process.wait();
        // A dying child may still finish a write.
        for _ in 0..20 {
            if fs::remove_dir_all(&self.folder).is_ok() {
                break;
            }
            thread::sleep(Duration::from_millis(50));
        }
    }
}

fn failure(program: &Path, reason: &str, log: &str) -> Error {
    codes::BrowserFailed { browser: program.display().to_string(), reason: reason.into(), log: log.trim().into() }
        .into()
}

fn flags(group: &str) -> Vec<String> {
    let mut groups: std::collections::BTreeMap<String, _> = serde_json::from_str(FLAGS).expect("lists of flags");
    groups.remove(group).expect("a group in the file")
}

/// How long a page may say nothing. A healthy one speaks twice a second, however busy its workers are.
fn patience() -> Result<Duration> {
    const NAME: &str = "ORIEL_BROWSER_TIMEOUT";
    let found = env::var(NAME).ok().filter(|seconds| !seconds.is_empty()).unwrap_or_else(|| "60".into());
    let seconds = found.parse().ok().filter(|&seconds| seconds > 0);
    let wanted = "a whole number of seconds, at least 1".into();
    Ok(Duration::from_secs(seconds.ok_or(codes::InvalidValue { field: NAME.into(), wanted, found })?))
}

#[cfg(unix)]
mod platform {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Pid, Signal, geteuid, kill_process_group};

    use super::{Child, Command, Path};

    pub fn command(program: &Path) -> Command {
        // Chromium wants its debugging pipe on descriptors 3 and 4. Nothing is ever sent through it.
        let mut command = Command::new("/bin/sh");
        command.args(["-c", r#"exec "$0" "$@" 3<&0 4>/dev/null"#]).arg(program).arg("--remote-debugging-pipe");
        // Its sandbox refuses to run as root.
        command.args(geteuid().is_root().then_some("--no-sandbox")).process_group(0);
        command
    }

    pub fn kill(leader: &mut Child) {
        let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
    }
}

#[cfg(not(unix))]
mod platform {
    use super::{Child, Command, Path};

    pub fn command(program: &Path) -> Command {
        Command::new(program)
    }

    pub fn kill(browser: &mut Child) {
        let _ = browser.kill();
    }
}
