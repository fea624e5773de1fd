//! Projects of a few files, and a way to run what they link into.

use std::{fs, path::Path};

use oriel_assets::Script;
use oriel_core::{Error, Result, Value};
use oriel_link::Linker;
use rquickjs::{CatchResultExt, Context, Runtime};
use tempfile::TempDir;

/// A host that does nothing, but whose `pow` can be told from the language's own.
const HOST: &str =
    "new Proxy({ math: { pow: (a, b) => 1000 + a ** b } }, { get: (host, key) => host[key] ?? (() => 0) })";

pub struct Project(pub TempDir);

impl Project {
    pub fn of(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn linker(&self) -> Linker {
        Linker::new(self.0.path())
    }

    pub fn link(&self) -> Result<Script> {
        self.linker().file(Path::new("main.ts"))
    }
}

/// The JSON of an expression, in which `exports` are those of the script; or the stack of what it threw.
pub fn evaluate(script: &Script, expression: &str) -> Result<Value, String> {
    let code = format!("JSON.stringify(((exports) => {expression})({}({HOST})) ?? null)", script.text);
    let context = Context::full(&Runtime::new().unwrap()).unwrap();
    let json: String = context.with(|js| js.eval(code).catch(&js).map_err(|error| error.to_string()))?;
    Ok(serde_json::from_str(&json).unwrap())
}

/// The default export of `main.ts`.
#[track_caller]
pub fn run(files: &[(&str, &str)]) -> Value {
    evaluate(&Project::of(files).link().unwrap(), "exports.default").unwrap()
}

/// Why `main.ts` does not link.
#[track_caller]
pub fn failure(files: &[(&str, &str)]) -> Error {
    Project::of(files).link().map(drop).unwrap_err()
}

/// `CODE FILE:LINE`.
pub fn summary(error: &Error) -> String {
    format!("{} {}:{}", error.code, error.detail["file"].as_str().unwrap(), error.detail["line"])
}
