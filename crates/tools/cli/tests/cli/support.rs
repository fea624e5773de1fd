//! Runs the real `oriel` command in folders of the test's own.

use std::{
    fs,
    io::{BufReader, Write},
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;

/// What a command answered under `--json`.
#[derive(Debug)]
pub struct Answer {
    pub status: Option<i32>,
    pub reply: Value,
    pub stderr: String,
}

impl Answer {
    /// The value of a success.
    #[track_caller]
    pub fn value(self) -> Value {
        assert!(self.status == Some(0) && self.reply["ok"] == true, "{}\n{}", self.reply, self.stderr);
        self.reply["value"].clone()
    }

    /// The error of a failure with this code, and the exit status that goes with it.
    #[track_caller]
    pub fn error(self, code: &str) -> Value {
        let error = &self.reply["error"];
        assert!(self.reply["ok"] == false && error["code"] == code, "{}\n{}", self.reply, self.stderr);
        assert_eq!(self.status, Some(if code == "usage" { 2 } else { 1 }));
        assert!(error["expected"].is_string() && error["hint"].is_string() && error["detail"].is_object());
        error.clone()
    }
}

/// The root of the checkout.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).unwrap()
}

/// The command, to be run in `folder` with no display. Games are built in the cache that the tests were.
pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oriel"));
    command.current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command.env("CARGO_BUILD_BUILD_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap());
    command
}

/// Runs a command with `--json`, and checks that its standard output is one short line.
#[track_caller]
pub fn answer(command: &mut Command) -> Answer {
    let output = command.arg("--json").output().unwrap();
    let (stdout, stderr) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8_lossy(&output.stderr).into());
    assert!(stdout.lines().count() == 1 && stdout.len() <= 8000, "{stdout}\n{stderr}");
    Answer { status: output.status.code(), reply: serde_json::from_str(&stdout).unwrap(), stderr }
}

/// Runs `oriel ARGUMENTS --json` in `folder`.
#[track_caller]
pub fn oriel(folder: &Path, arguments: &[&str]) -> Answer {
    answer(command(folder).args(arguments))
}

/// An empty folder, removed when dropped.
pub fn folder() -> TempDir {
    TempDir::with_prefix("oriel-test-").unwrap()
}

/// A new Rust project from the `empty` template, removed when dropped.
pub fn new_project() -> TempDir {
    let project = folder();
    oriel(project.path(), &["new", ".", "--template", "empty", "--lang", "rust"]).value();
    project
}

/// The same in TypeScript, which needs no build to run.
pub fn new_ts_project() -> TempDir {
    let project = folder();
    oriel(project.path(), &["new", "."]).value();
    project
}

/// Writes a file under `folder`, and the folders above it.
pub fn write(folder: &Path, path: &str, contents: impl AsRef<[u8]>) {
    let path = folder.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// A file of the corpus beside the checkout. Without the corpus, a test is skipped, except in CI.
pub fn corpus(path: &str) -> Option<PathBuf> {
    let corpus = repository().join("../shared/corpus");
    if !corpus.is_dir() {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "CI needs the corpus at {}", corpus.display());
        // The harness would hide what `eprintln!` says.
        writeln!(std::io::stderr(), "skipped: no corpus at {}", corpus.display()).expect("it is open");
        return None;
    }
    Some(corpus.join(path))
}

/// A glTF file of one triangle that faces +Z, under a node with these properties.
pub fn triangle(node: Value) -> String {
    let mut node = node;
    node["mesh"] = 0.into();
    let data = "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    serde_json::json!({
        "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [node],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "byteLength": 36, "uri": data }],
    })
    .to_string()
}

/// A PNG that a command wrote.
#[derive(PartialEq)]
pub struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    pub fn read(path: &Path) -> Self {
        let mut reader = png::Decoder::new(BufReader::new(fs::File::open(path).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        assert_eq!(frame.color_type, png::ColorType::Rgba);
        Self { size: [frame.width, frame.height], pixels: bytes.as_chunks().0.to_vec() }
    }

    pub fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[(y * self.size[0] + x) as usize]
    }
}

/// A project's session, which is stopped when this is dropped.
pub struct Session<'a>(pub &'a Path);

impl<'a> Session<'a> {
    /// Runs `oriel dev start FLAGS`.
    #[track_caller]
    pub fn start(project: &'a Path, flags: &[&str]) -> Self {
        let session = Self(project);
        session.run(&[&["dev", "start"], flags].concat()).value();
        session
    }

    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Answer {
        oriel(self.0, arguments)
    }

    /// Runs a line of words that hold no spaces.
    #[track_caller]
    pub fn line(&self, line: &str) -> Answer {
        self.run(&line.split(' ').collect::<Vec<_>>())
    }

    /// The items of every page that such a line gives.
    #[track_caller]
    pub fn items(&self, line: &str) -> Vec<Value> {
        let (mut all, mut cursor) = (Vec::new(), Some(0));
        while let Some(from) = cursor {
            let page = self.line(&format!("{line} --cursor {from}")).value();
            all.extend_from_slice(page["items"].as_array().unwrap());
            cursor = page["next"].as_u64();
        }
        all
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let _ = command(self.0).args(["dev", "stop", "--discard"]).output();
    }
}
