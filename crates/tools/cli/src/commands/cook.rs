//! `oriel cook`.

use std::{
    cell::Cell,
    io::{self, IsTerminal, Write},
    path::Path,
};

use oriel_cook::{Report, Schemas};
use oriel_core::{Error, Result, json, schema::Schema};
use oriel_inspect::{Operation, Parameter, Reply, arguments};

use crate::{Context, Project, context::note, game::Game, scripts};

/// How many problems or warnings are printed in full.
const SHOWN: usize = 20;

arguments!(Cook {
    /// Cooks everything again, whatever the cache holds.
    cold: bool = Parameter::flag(),
});

pub fn operation() -> Operation<Context> {
    Operation::new("cook", "Turns the sources in `assets/` into what a game loads.", command)
        .with_description(
            "The reply has `cooked`, `reused`, `problems` and `warnings`. A source that does not cook fails the command: \
             the first problem is the error, and the others go to standard error.",
        )
        .with_example("oriel cook --cold")
}

fn command(context: &Context, arguments: Cook) -> Result<Reply> {
    let Report { cooked, reused, problems, warnings, .. } =
        cook(context, &Game::new(&context.project()?, false), arguments.cold)?;
    let value = json!({ "cooked": cooked, "reused": reused, "problems": problems, "warnings": warnings });
    Ok(Reply { value, text: format!("Cooked {cooked}, reused {reused}.") })
}

/// Cooks a project, which must have no problems. Its game is built only if scenes need its components.
pub fn cook(context: &Context, game: &Game, cold: bool) -> Result<Report> {
    settle(attempt(context, game, cold)?)
}

/// Cooks a project, and gives its first few problems.
pub fn problems(context: &Context, game: &Game) -> Vec<Error> {
    let report = attempt(context, game, false).inspect(|report| list("warning", &report.warnings));
    report.map_or_else(|error| vec![error], |report| report.problems.into_iter().take(SHOWN).collect())
}

fn attempt(context: &Context, game: &Game, cold: bool) -> Result<Report> {
    scripts::write_types(&game.project.root)?;
    let of_game = Box::new(|| game.schemas(context));
    let mut report = oriel_cook::cook_project(&game.project.root, schemas(Some(of_game))?, cold, &progress)?;
    if report.problems.is_empty() {
        report.problems.extend(game.project.check_scene().err());
    }
    Ok(report)
}

/// The components that a lone file may use: the engine's, and those of a project that it lies in. If the project's
/// are asked for, they are left in `of_game` too.
pub fn schemas_for<'a>(context: &'a Context, file: &Path, of_game: &'a Cell<Vec<Schema>>) -> Result<Schemas<'a>> {
    let Some(folder) = context.folder.clone().or(Project::folder_above(file)?) else { return schemas(None) };
    schemas(Some(Box::new(move || {
        let found: Vec<Schema> = Game::new(&Project::open(&folder)?, false).schemas(context)?;
        of_game.set(found.clone());
        Ok(found)
    })))
}

fn schemas<'a>(game: Option<Box<dyn FnOnce() -> Result<Vec<Schema>> + 'a>>) -> Result<Schemas<'a>> {
    Ok(Schemas { builtin: oriel_app::schemas(|_| Ok(()))?, game })
}

/// Prints a report's warnings, and fails with its first problem.
pub fn settle(report: Report) -> Result<Report> {
    list("warning", &report.warnings);
    let Some((first, others)) = report.problems.split_first() else { return Ok(report) };
    list("error", others);
    Err(first.clone())
}

fn list(label: &str, errors: &[Error]) {
    errors.iter().take(SHOWN).for_each(|error| note(format_args!("{label}: {error}\n")));
    if errors.len() > SHOWN {
        note(format_args!("… and {} more", errors.len() - SHOWN));
    }
}

fn progress(done: usize, total: usize) {
    if io::stderr().is_terminal() {
        let bar = "#".repeat(done * 20 / total.max(1));
        let line = if done < total { format!("Cooking [{bar:20}] {done} of {total}") } else { String::new() };
        let _ = write!(io::stderr(), "{line:56}\r");
    }
}
