//! The reference pages, in Markdown.

use oriel_core::{
    CodeInfo, codes,
    schema::{Field, FieldType, Schema},
};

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

/// A section for each schema, by name.
pub fn schemas(mut all: Vec<Schema>) -> String {
    all.sort_by(|one, other| one.name.cmp(&other.name));
    let section = |Schema { name, doc, fields, .. }: &Schema| {
        let rows = table(["Field", "Type", "Default", "Range", "Meaning"], fields.iter().map(field));
        format!("\n## {name}\n\n{doc}\n{}", if fields.is_empty() { String::new() } else { format!("\n{rows}") })
    };
    all.iter().map(section).collect()
}

fn field(Field { name, ty, default, doc, unit, min, max, .. }: &Field) -> [String; 5] {
    let range = match (min, max) {
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("{min} or more"),
        (None, Some(max)) => format!("up to {max}"),
        (None, None) => String::new(),
    };
    let default = format!("`{default}` {unit}").trim_end().into();
    [format!("`{name}`"), type_name(ty), default, range, doc.replace('\n', " ")]
}

fn type_name(ty: &FieldType) -> String {
    match ty {
        FieldType::Enum(labels) => labels.iter().map(|label| format!("`{label}`")).collect::<Vec<_>>().join(", "),
        FieldType::Asset(kind) => format!("{kind} asset"),
        FieldType::Array(item, count) => format!("{count} of {}", type_name(item)),
        FieldType::List(item) => format!("list of {}", type_name(item)),
        plain => format!("{plain:?}").to_lowercase(),
    }
}

fn table<const N: usize>(heads: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    line(heads.map(String::from)) + &"|---".repeat(N) + "|\n" + &rows.map(line).collect::<String>()
}
