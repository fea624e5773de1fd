//! The reference pages, in Markdown.

use oriel_core::{CodeInfo, codes};

use crate::{Registry, Signature};

/// A section for each operation.
pub fn operations<C>(registry: &Registry<C>) -> String {
    registry.operations().iter().map(|each| operation(each)).collect()
}

fn operation(operation: &Signature) -> String {
    let Signature { name, summary, description, example, parameters } = operation;
    let rows = parameters.iter().map(|parameter| [format!("`{}`", parameter.usage()), parameter.doc.into()]);
    let table = if parameters.is_empty() { String::new() } else { table(["Argument", "Meaning"], rows) + "\n" };
    format!("\n## {name}\n\n    {}\n\n{summary} {description}\n\n{table}Example: `{example}`\n", operation.usage())
}

/// A table for each section of the error codes.
pub fn errors() -> String {
    let section = |(title, rows): &(&str, &[CodeInfo])| {
        format!("\n## {title}\n\n{}", table(["Code", "When", "What to do", "Detail"], rows.iter().map(error)))
    };
    codes::TABLE.iter().map(section).collect()
}

fn error(row: &CodeInfo) -> [String; 4] {
    let detail: Vec<_> = row.detail.iter().map(|field| format!("`{}: {}`", field.name, field.ty)).collect();
    // A hint is a format string, in which a literal brace is doubled.
    let hint = row.hint.replace("{{", "{").replace("}}", "}");
    [format!("`{}`", row.code), row.doc.trim().into(), hint, detail.join(", ")]
}

fn table<const N: usize>(heads: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    line(heads.map(String::from)) + &"|---".repeat(N) + "|\n" + &rows.map(line).collect::<String>()
}
