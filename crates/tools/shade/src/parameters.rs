//! The `material` module, which follows from a root's parameters.
//!
//! Invariant: a parameter is read only through the functions made here, so a shader that compiles fits the layout.

use oriel_assets::material::{Declaration, Dimension, Layout, ParameterType};
use oriel_core::{Error, Result, codes};

use crate::module::Module;

/// How many rows `current_numbers` has.
const CARRIED_ROWS: u32 = 4;
/// What follows a texture's name with no call.
const PROPERTIES: [&str; 3] = ["strength", "present", "size"];

const ANY: &str = include_str!("textures/any.wgsl");
const FLAT: &str = include_str!("textures/flat.wgsl");
const ARRAY: &str = include_str!("textures/array.wgsl");
const SPATIAL: &str = include_str!("textures/spatial.wgsl");
pub const TEMPLATES: [&str; 4] = [ANY, FLAT, ARRAY, SPATIAL];

/// The bindings and the functions of every parameter.
pub fn wgsl(declaration: &Declaration) -> String {
    let Layout { places, number_rows } = declaration.layout();
    let each = declaration.parameters.iter().zip(places).enumerate().map(|(index, (parameter, place))| {
        let text = match parameter.ty {
            ParameterType::Texture(dimension) => texture(dimension, place, number_rows + place * Layout::MAP_ROWS),
            ty => number(ty, place),
        };
        text.replace('$', &format!("parameter_{index}"))
    });
    each.collect()
}

fn number(ty: ParameterType, place: u32) -> String {
    let row = match place / 4 {
        row @ ..CARRIED_ROWS => format!("current_numbers[{row}]"),
        row => format!("values[current_ids.y + {row}u]"),
    };
    number_in(&row, ty, place)
}

/// The function of a number that is in `row`.
pub fn number_in(row: &str, ty: ParameterType, place: u32) -> String {
    let name = match ty {
        ParameterType::I32 => "i32".into(),
        ParameterType::Bool => "bool".into(),
        ParameterType::F32 => "f32".into(),
        _ => format!("vec{}f", ty.width()),
    };
    let parts = &"xyzw"[place as usize % 4..][..ty.width()];
    format!("fn $() -> {name} {{ return {name}({row}.{parts}); }}\n")
}

fn texture(dimension: Dimension, place: u32, row: u32) -> String {
    let spatial = |kind, size| SPATIAL.replace("KIND", kind).replace("SIZE", size);
    let own = match dimension {
        Dimension::Flat => FLAT.into(),
        Dimension::Array => ARRAY.into(),
        Dimension::Cube => spatial("texture_cube", "vec3f(vec2f(textureDimensions($_texture)), 6.0)"),
        Dimension::Volume => spatial("texture_3d", "vec3f(textureDimensions($_texture))"),
    };
    let numbers = [("TEXTURE", place * 2), ("SAMPLER", place * 2 + 1), ("ROW", row)];
    numbers.into_iter().fold(ANY.to_owned() + &own, |text, (word, number)| text.replace(word, &format!("{number}u")))
}

/// The spelling of the path whose parameter is at `at`, and the token that follows it.
pub fn spell(declaration: &Declaration, module: &Module, at: usize) -> Result<(String, usize)> {
    let (owner, name) = (module.word(at - 2), module.word(at));
    let is_feature = owner == "feature";
    let reworded = |error| if is_feature { undeclared(declaration, name) } else { error };
    let index = declaration.find(name).map_err(|error| reworded(error).at(&module.place(at)))?;
    let ParameterType::Texture(dimension) = declaration.parameters[index].ty else {
        return Ok((format!("parameter_{index}()"), at + 1));
    };
    let calls = &["read", "sample", "sample_level"][usize::from(is_feature || dimension > Dimension::Array)..];
    let properties = &PROPERTIES[usize::from(is_feature)..];
    match (module.word(at + 1), module.word(at + 2)) {
        ("::", call) if calls.contains(&call) => Ok((format!("parameter_{index}_{call}"), at + 3)),
        ("::", property) if properties.contains(&property) => Ok((format!("parameter_{index}_{property}()"), at + 3)),
        _ => {
            let offered = [calls, properties].concat().join("`, `::");
            Err(module.invalid(at, format!("`{owner}::{name}` is a texture, so one of `::{offered}` must follow")))
        }
    }
}

/// A feature has no root, which is what a declaration's own error speaks of.
fn undeclared(declaration: &Declaration, name: &str) -> Error {
    let names = || declaration.parameters.iter().map(|parameter| parameter.name.as_str());
    let (owner, fields) = ("feature".into(), names().map(String::from).collect());
    Error::from(codes::UnknownField { owner, field: name.into(), fields })
        .with_expected(format!("one of the `parameters` of its feature or effect, but found `{name}`"))
        .with_nearest(name, names())
}

/// The path that `word` is the spelling of, if it is one.
pub fn unspell(owner: &str, declaration: &Declaration, word: &str) -> Option<String> {
    let mut parts = word.strip_prefix("parameter_")?.splitn(2, '_');
    let name = &declaration.parameters.get(parts.next()?.parse::<usize>().ok()?)?.name;
    Some([owner, name].into_iter().chain(parts).collect::<Vec<_>>().join("::"))
}
