//! The checks of a project's TypeScript that cooking does not make.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use oriel_assets::Script;
use oriel_core::{Asset, Error, Place, Result, codes};
use oriel_link::Linker;

use crate::{Project, files};

pub struct Findings {
    /// What `tsc` found. None if it is not installed, or the project has no `tsconfig.json`.
    pub type_errors: Option<Vec<Error>>,
    pub warnings: Vec<Error>,
}

/// Checks a project that has just been cooked.
pub fn check(project: &Project) -> Result<Findings> {
    let (mut linker, mut warnings) = (Linker::new(&project.root), Vec::new());
    for row in project.catalog()?.rows().filter(|row| row.kind == Script::KIND && row.origin.key.is_empty()) {
        let folder = if row.path == Script::GAME { "" } else { "assets" };
        for warning in linker.state_outside_world(&Path::new(folder).join(&row.path))? {
            // Two scripts may share a module.
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
    }
    let tsc = tsc(&project.root).ok().filter(|_| project.root.join("tsconfig.json").exists());
    // The page has the browser's globals, so it has settings of its own.
    let settings = ["tsconfig.json", "page/tsconfig.json"].into_iter().filter(|file| project.root.join(file).exists());
    let found = tsc.map(|tsc| settings.map(|file| type_errors(&tsc, &project.root, file)).collect::<Result<Vec<_>>>());
    Ok(Findings { type_errors: found.transpose()?.map(|lists| lists.concat()), warnings })
}

/// The compiler that npm installed at or above a folder, or else the one on the `PATH`.
pub fn tsc(folder: &Path) -> Result<PathBuf> {
    let installed = env::join_paths(folder.ancestors().map(|above| above.join("node_modules").join(".bin")));
    which::which_in("tsc", installed.ok(), folder).or_else(|_| which::which("tsc")).map_err(|error| missing(&error))
}

fn missing(reason: &dyn ToString) -> Error {
    let install = "run `npm install --save-dev typescript` in the project".into();
    codes::ToolMissing { tool: "tsc".into(), reason: reason.to_string(), install }.into()
}

fn type_errors(tsc: &Path, root: &Path, settings: &str) -> Result<Vec<Error>> {
    let run =
        Command::new(tsc).args(["--noEmit", "--pretty", "false", "--project", settings]).current_dir(root).output();
    let output = run.map_err(|error| files::failure(tsc, &error))?;
    // A message goes on in lines that are indented.
    let report = String::from_utf8_lossy(&output.stdout).replace("\r\n", "\n").replace("\n ", " ");
    let errors: Vec<_> = report.lines().filter_map(type_error).collect();
    if errors.is_empty() && !output.status.success() {
        return Err(missing(&format!("{report}{}", String::from_utf8_lossy(&output.stderr)).trim()));
    }
    Ok(errors)
}

/// Reads `FILE(LINE,COLUMN): error TS1234: REASON`, in which a fault of the settings may have no place.
fn type_error(line: &str) -> Option<Error> {
    let (before, after) = line.split_once("error TS")?;
    let (number, reason) = after.split_once(": ")?;
    let place = before.strip_suffix("): ").and_then(|place| {
        let (file, numbers) = place.rsplit_once('(')?;
        let (line, column) = numbers.split_once(',')?;
        Some(Place { file: file.into(), line: line.parse().ok()?, column: column.parse().ok()? })
    });
    let reason = reason.split_whitespace().collect::<Vec<_>>().join(" ");
    let error = Error::from(codes::InvalidType { rule: format!("TS{number}"), reason: format!("{reason:.800}") });
    Some(error.at(&place.unwrap_or(Place { file: "tsconfig.json".into(), ..Place::default() })))
}
