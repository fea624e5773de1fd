//! Writes the part of the `oriel` module that follows from schemas and from the table of functions.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
};

use oriel_core::schema::{Field, FieldType, Schema};
use oriel_ecs::{Role, World};
use oriel_input::Key;

use crate::{
    Function, Offered, Shape,
    api::{GROUPS, camel_case},
};

const HEADER: &str = "// Generated from the engine's schemas and functions. `./x docs` writes it again.\n";

/// The name and text of each generated file, for a World with only the engine's plugins and what it is offered.
pub fn typescript(world: &World, offered: Offered) -> [(&'static str, String); 2] {
    [("types.ts", types(world)), ("functions.ts", functions(offered))]
}

fn comment(indent: &str, text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ").replace("*/", "*\\/");
    if text.is_empty() { text } else { format!("{indent}/** {text} */\n") }
}

fn union<'a>(labels: impl IntoIterator<Item = &'a str>) -> String {
    labels.into_iter().map(|label| format!("'{label}'")).collect::<Vec<_>>().join(" | ")
}

fn type_of(ty: &FieldType) -> String {
    match ty {
        FieldType::Bool => "boolean".into(),
        FieldType::String => "string".into(),
        FieldType::Vec2 | FieldType::Vec3 | FieldType::Vec4 | FieldType::Quat | FieldType::Color => format!("m.{ty:?}"),
        FieldType::Enum(labels) => union(labels.iter().map(String::as_str)),
        FieldType::Entity => "Entity | null".into(),
        FieldType::Asset(_) => "Handle | null".into(),
        FieldType::Array(item, _) | FieldType::List(item) => format!("ReadonlyArray<{}>", type_of(item)),
        _ => "number".into(),
    }
}

fn field(field: &Field) -> String {
    let facts = [
        Some(field.unit.as_str()).filter(|unit| !unit.is_empty()).map(|unit| format!("In {unit}.")),
        field.min.map(|min| format!("At least {min}.")),
        field.max.map(|max| format!("At most {max}.")),
        Some(format!("Default: `{}`.", field.default)).filter(|_| !field.derived),
    ];
    let doc = facts.into_iter().flatten().fold(field.doc.clone(), |doc, fact| doc + " " + &fact);
    let fixed = if field.derived { "readonly " } else { "" };
    format!("{}  {fixed}{}: {};\n", comment("  ", &doc), field.name, type_of(&field.ty))
}

/// The type of a first field that can stand for the whole, as in `ChildOf(parent)`.
fn shorthand(schema: &Schema) -> String {
    let first = schema.fields.first().map(|field| &field.ty);
    let short = first
        .filter(|ty| matches!(ty, FieldType::String | FieldType::Entity | FieldType::Asset(_) | FieldType::Enum(_)));
    short.map(|ty| format!(", {}", type_of(ty))).unwrap_or_default()
}

fn types(world: &World) -> String {
    let mut out = format!("{HEADER}import type * as m from '../math.js';\n");
    out += "import { type Component, type Event, type Resource, typeNamed } from '../types.js';\n";
    out += "import type { Entity, Handle } from '../values.js';\n";
    for role in [Role::Component, Role::Resource, Role::Event] {
        let mut schemas = world.schemas_of(role);
        schemas.sort_by(|a, b| a.name.cmp(&b.name));
        // Random is reached through functions.
        for schema in schemas.iter().filter(|schema| schema.name != "Random") {
            let (name, doc, kind) = (&schema.name, comment("", &schema.doc), format!("{role:?}"));
            let fields: String = schema.fields.iter().map(field).collect();
            let short = if role == Role::Component { shorthand(schema) } else { String::new() };
            let _ = writeln!(out, "\n{doc}export interface {name} {{\n{fields}}}");
            let made = format!("typeNamed('{}', 'oriel.{name}')", kind.to_lowercase());
            let _ = writeln!(out, "{doc}export const {name}: {kind}<{name}, '{name}'{short}> = {made};");
        }
    }
    out + &format!(
        "\n/** A key, by its place on a US keyboard, or a button of the mouse or a gamepad. */\nexport type Key = {};\n",
        union(Key::names())
    )
}

fn function(group: &str, function: &Function) -> String {
    let through = |shape: Shape, value: String| {
        if shape.through.is_empty() { value } else { format!("{}({value})", shape.through) }
    };
    let name = camel_case(function.name);
    let (mut declared, mut passed) = (Vec::new(), format!("'{group}.{name}'"));
    for &(parameter, shape) in function.parameters {
        let (parameter, (mark, or)) = (camel_case(parameter), if shape.optional { ("?", " | null") } else { ("", "") });
        declared.push(format!("{parameter}{mark}: {}{or}", shape.ty));
        passed = format!("{passed}, {}", through(shape, parameter));
    }
    assert!(declared.len() <= 5, "`{name}` takes more than a browser's call carries");
    let call = through(function.result, format!("{}({passed})", if function.moves { "move" } else { "call" }));
    let result = format!("{}{}", function.result.ty, if function.result.optional { " | null" } else { "" });
    format!("{}  {name}: ({}): {result} => {call},\n", comment("  ", function.doc), declared.join(", "))
}

fn functions(offered: Offered) -> String {
    let mut groups = BTreeMap::<_, String>::new();
    for group in GROUPS.iter().chain(offered.0) {
        groups.entry(group.name).or_default().extend(group.functions.iter().map(|it| function(group.name, it)));
    }
    let mut out = format!(
        "{HEADER}import type {{ Color, Quat, Vec2, Vec3 }} from '../math.js';\nimport {{ move }} from '../memory.js';\n"
    );
    out += "import { type CastFilter, type CastHit, type CastHit2d, type CastShape, type CastShape2d } from '../casts.js';\n";
    out += "import { call, type Failure } from '../realm.js';\n";
    out += "import { type Entity, floatBytes, type Handle, parse, parsePixels, parseVec2, parseVec3, parseVectors, spell } \
            from '../values.js';\n";
    out += "import type { Key } from './types.js';\n";
    out.extend(groups.iter().map(|(name, members)| format!("\nexport const {name} = {{\n{members}}};\n")));
    let names: BTreeSet<_> = offered.0.iter().map(|group| group.name).collect();
    let members: String = names.iter().map(|name| format!("  {name},\n")).collect();
    out + &format!(
        "\n/** What the App and its features add to a context. */\nexport const offered = {{\n{members}}};\n"
    )
}
