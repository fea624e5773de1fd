//! Builds a Rust game.
//!
//! Invariant: projects share their compiled libraries, so only the first build is slow, but never their own code:
//! the program that is returned was compiled from this project's sources.

use std::{
    collections::BTreeSet,
    env,
    io::{self, BufRead, BufReader, IsTerminal},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use etcetera::BaseStrategy;
use oriel_core::{Error, Place, Result, Value, codes};
use serde::Deserialize;

use super::{
    child::{Child, Ended},
    engine,
    words::Words,
};
use crate::{context::note, files};

const WASM: &str = "wasm32-unknown-unknown";

/// How to build a game.
#[derive(Clone, Copy)]
pub struct Build {
    /// With all optimisations.
    pub release: bool,
    /// For the browser.
    pub web: bool,
}

/// Whether threads can share a build's memory in a browser.
#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    Own,
    Shared,
}

/// A game that has been compiled.
pub struct Compiled {
    /// Its program, or its `.wasm`.
    pub program: PathBuf,
    /// The folders of the libraries that came from a registry or a repository.
    pub libraries: BTreeSet<PathBuf>,
}

/// What a game is compiled for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose<'a> {
    Development,
    /// With these words, as `oriel_core::lean` reads them.
    Shipping(&'a str),
}

/// What `cargo metadata` says of a workspace.
#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
    workspace_root: PathBuf,
    target_directory: PathBuf,
    build_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
}

/// The user's cargo.
pub fn cargo() -> Command {
    Command::new("cargo")
}

/// Where this user's projects share what is built once.
pub fn user_cache() -> Option<PathBuf> {
    etcetera::choose_base_strategy().ok().map(|user| user.cache_dir().join("oriel"))
}

/// What a cargo says that it is.
pub fn cargo_version(mut cargo: Command) -> Result<String> {
    let mut child = start(cargo.arg("--version").stdout(Stdio::piped()))?;
    let version = io::read_to_string(child.stdout()).unwrap_or_default();
    let ended = child.wait();
    if ended.status.success() { Ok(version.trim().into()) } else { Err(no_cargo(ended.last_words)) }
}

/// The words of the package in `root` and of the libraries that it could reach the engine through, and the folder of
/// the crates of the engine that it depends on.
pub fn words(root: &Path) -> Result<(Words, PathBuf)> {
    let all = Workspace::of(root, &[&format!("--filter-platform={WASM}")])?;
    let is_library = |it: &&Package| {
        it.dependencies.iter().any(|used| used.name == "oriel") && all.workspace_root != engine::folder()
    };
    let crates = all.packages.iter().find(|it| it.name == "oriel").and_then(|it| it.manifest_path.ancestors().nth(2));
    let crates = crates.ok_or(codes::BuildFailed { messages: "the package does not depend on `oriel`".into() })?;
    let libraries = all.packages.iter().filter(is_library).filter_map(|it| it.manifest_path.parent());
    Ok((Words::of(libraries.chain([root])), crates.into()))
}

impl Build {
    /// Compiles the package in `root`, and gives the path of its program or its `.wasm`.
    pub fn program(self, root: &Path, memory: Memory) -> Result<PathBuf> {
        self.compile(root, Purpose::Development, memory).map(|compiled| compiled.program)
    }

    /// Compiles it for players, with nothing in it that answers a tool.
    pub fn shipped(self, root: &Path, words: &str, memory: Memory) -> Result<Compiled> {
        self.compile(root, Purpose::Shipping(words), memory)
    }

    fn compile(self, root: &Path, purpose: Purpose, memory: Memory) -> Result<Compiled> {
        let (manifest, main) = (root.join("Cargo.toml"), root.join("src").join("main.rs"));
        files::canonical(&manifest)?;
        let main = files::canonical(&main)?;

        let mut cargo = if self.web { crate::web::wasm_cargo()? } else { cargo() };
        cargo.current_dir(root).args(["build", "--message-format=json"]);
        let profile = match (self.release, purpose) {
            (false, _) => "dev",
            (true, Purpose::Development) => "release",
            (true, Purpose::Shipping(_)) => super::profile::NAME,
        };
        cargo.args(["--profile", profile]);
        if self.web {
            cargo.args(["--target", WASM]);
        }
        if self.web && self.release {
            super::profile::use_vectors(&mut cargo);
        }
        let workspace = Workspace::of(root, &["--no-deps"])?;
        match purpose {
            Purpose::Development => drop(cargo.arg("--features=oriel/session")),
            Purpose::Shipping(words) if self.release => {
                // In the engine's workspace the other packages are the engine.
                let own = workspace
                    .packages
                    .iter()
                    .filter(|it| workspace.workspace_root != engine::folder() || it.manifest_path == manifest);
                let own = own.map(|package| package.name.as_str());
                super::profile::define(cargo.env("ORIEL_SHIPPED_WORDS", words), self.web, own);
            }
            Purpose::Shipping(_) => drop(cargo.arg("--features=oriel/unify")),
        }
        // The engine's own examples and its runtime are built as the rest of its workspace is.
        let (mut target, mut cache) = match (workspace.workspace_root == engine::folder(), user_cache()) {
            // That checkout is cargo's, and is not written to.
            (true, Some(user)) if engine::repository().is_some() => {
                // From other revisions. In a build for players, the flags of all but macros name the checkout.
                keep_apart(&mut cargo, engine::folder(), profile, "oriel-macros");
                if profile != super::profile::NAME {
                    keep_apart(&mut cargo, engine::folder(), profile, "oriel-core");
                }
                (user.join("target"), user.join("build"))
            }
            (true, _) => (workspace.target_directory.clone(), workspace.build_directory.clone()),
            (false, _) => (root.join(".oriel").join("target"), workspace.shared_cache(&mut cargo, root, profile)),
        };
        if memory == Memory::Shared {
            super::profile::share_memory(&mut cargo);
            // Apart, or the two kinds of build would each run the other's build scripts again.
            (target, cache) = (target.join("threads"), cache.join("threads"));
        }
        cargo.env("CARGO_BUILD_BUILD_DIR", cache);
        // Unoptimised, the two kinds of program would have one path.
        cargo.arg("--target-dir").arg(if purpose == Purpose::Development { target } else { target.join("shipped") });
        if io::stderr().is_terminal() {
            cargo.env("CARGO_TERM_PROGRESS_WHEN", "always").env("CARGO_TERM_PROGRESS_WIDTH", "80");
        }

        let mut child = start(cargo.stdout(Stdio::piped()))?;
        let lines = BufReader::new(child.stdout()).lines().map_while(|line| line.ok());
        let (mut program, mut errors, mut libraries) = (None, Vec::new(), BTreeSet::new());
        for mut event in lines.filter_map(|line| serde_json::from_str::<Value>(&line).ok()) {
            let message = event["message"].take();
            let is_main = || event["target"]["src_path"].as_str().is_some_and(|path| is_same_file(path, &main));
            match (message["level"].as_str(), event["executable"].as_str()) {
                (Some("error"), _) => errors.push(message),
                (Some("warning"), _) => note(message["rendered"].as_str().unwrap_or_default()),
                (_, Some(executable)) if is_main() => program = Some(PathBuf::from(executable)),
                _ => libraries.extend(self.library(&event)),
            }
        }
        let ended = child.wait();
        if !ended.status.success() {
            return Err(failed(&errors, ended, &workspace.workspace_root));
        }
        program.map(|program| Compiled { program, libraries }).ok_or_else(|| {
            let messages = "no binary target of the package has this file as its source".into();
            Error::from(codes::BuildFailed { messages }).in_file(main.display())
        })
    }

    /// The folder of the library that one of cargo's events is about, if it is another's and may be in the program.
    fn library(self, event: &Value) -> Option<PathBuf> {
        let is_linked = |file: &str| file.ends_with(".rlib") && (!self.web || file.contains(WASM));
        let is_own = event["package_id"].as_str()?.starts_with("path+")
            || event["manifest_path"].as_str().is_some_and(|path| Path::new(path).starts_with(engine::folder()));
        let wanted = !is_own && event["filenames"].as_array()?.iter().filter_map(Value::as_str).any(is_linked);
        Some(Path::new(event["manifest_path"].as_str().filter(|_| wanted)?).parent()?.into())
    }
}

impl Workspace {
    fn shared_cache(&self, cargo: &mut Command, root: &Path, profile: &str) -> PathBuf {
        let is_chosen = env::var_os("CARGO_TARGET_DIR").is_some() || self.build_directory != self.target_directory;
        self.packages.iter().for_each(|package| keep_apart(cargo, root, profile, &package.name));
        user_cache().filter(|_| !is_chosen).map_or(self.build_directory.clone(), |cache| cache.join("build"))
    }

    fn of(root: &Path, flags: &[&str]) -> Result<Self> {
        let mut cargo = cargo();
        cargo.current_dir(root).args(["metadata", "--format-version=1"]).args(flags);
        let mut child = start(cargo.stdout(Stdio::piped()))?;
        let workspace = serde_json::from_reader(BufReader::new(child.stdout()));
        let ended = child.wait();
        workspace.map_err(|_| failed(&[], ended, root))
    }
}

/// Gives a package of the workspace in `root`, and all that uses it, cache entries of their own.
///
/// Cargo knows a workspace's packages by their paths inside it, so two projects with one name would share one entry,
/// and whichever was built last would run. A profile is part of the entry's key, and a limit on code units that is too
/// high to be reached changes nothing else.
fn keep_apart(cargo: &mut Command, root: &Path, profile: &str, package: &str) {
    let digest = blake3::hash(root.as_os_str().as_encoded_bytes());
    let units = 256 + (u32::from_le_bytes(*digest.as_bytes().first_chunk().expect("it has 32 bytes")) >> 1);
    cargo.arg("--config").arg(format!("profile.{profile}.package.\"{package}\".codegen-units={units}"));
}

fn start(cargo: &mut Command) -> Result<Child> {
    // A cargo that ran this program set these, and ring is compiled again whenever they change.
    let is_outer = |name: &&str| ["OUT_DIR", "CARGO_MANIFEST_", "CARGO_PKG_"].iter().any(|it| name.starts_with(it));
    for (name, _) in env::vars_os() {
        name.to_str().filter(is_outer).map(|name| cargo.env_remove(name));
    }
    Child::start(cargo.env("CARGO_TERM_COLOR", "never").stdin(Stdio::null()))
        .map_err(|error| no_cargo(error.to_string()))
}

fn no_cargo(reason: String) -> Error {
    let install = format!("install Rust {} or later, from https://rustup.rs", env!("CARGO_PKG_RUST_VERSION"));
    codes::ToolMissing { tool: "cargo".into(), reason, install }.into()
}

fn is_same_file(path: &str, canonical: &Path) -> bool {
    Path::new(path).canonicalize().is_ok_and(|path| path == canonical)
}

/// The compiler's errors or, where it gave none, cargo's own.
fn failed(errors: &[Value], cargo: Ended, workspace: &Path) -> Error {
    let rendered: String = errors.iter().filter_map(|error| error["rendered"].as_str()).collect();
    let messages = if errors.is_empty() { cargo.last_words } else { rendered.trim_end().into() };
    let error = Error::from(codes::BuildFailed { messages });
    let mut spans = errors.iter().filter_map(|error| error["spans"].as_array()).flatten();
    let Some(span) = spans.find(|span| span["is_primary"] == true) else { return error };
    let number = |key| span[key].as_u64().unwrap_or_default() as u32;
    let file = workspace.join(span["file_name"].as_str().unwrap_or_default()).display().to_string();
    error.at(&Place { file, line: number("line_start"), column: number("column_start") })
}
