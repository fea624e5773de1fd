//! `NAME.feature.json`.
//!
//! Invariant: a particle effect is read by this same code, so it can do nothing that a game's own feature cannot.

use oriel_assets::{
    AlphaMode, BuiltinMesh, FeatureProgram, MaterialValue, Mesh, TextureSlot,
    feature::{At, Count, Drawing, Pass, Work},
    material::{Cull, Declaration, Dimension, Parameter, ParameterType},
    written::material as written,
};
use oriel_core::{Asset, Guid, Result, Value, at_most, json};
use oriel_shade::{
    File,
    feature::{MOST_FEEDBACK, Request},
};

use super::{
    Import,
    material::{find, passes},
};
use crate::{Node, link::Linker, references::file_name};

const FIELDS: &[&str] = &["shader", "parameters", "passes", "feedback", "memory", "bounds", "whenCulled"];
const TIMES: &[(&str, At)] =
    &[("step", At::Step), ("view", At::View), ("scene", At::Scene), ("light", At::Light), ("display", At::Display)];
pub const BLENDS: &[(&str, AlphaMode)] = &[
    ("opaque", AlphaMode::Opaque),
    ("blend", AlphaMode::Blend),
    ("add", AlphaMode::Add),
    ("multiply", AlphaMode::Multiply),
];
/// The most seconds of steps that are kept.
pub const MOST_MEMORY: f32 = 60.0;

/// Gives the WGSL at a path that is no file's.
pub type Generated<'a> = &'a dyn Fn(&str) -> Option<File>;

pub fn import(import: &mut Import, bytes: &[u8], linker: &mut Linker) -> Result<()> {
    let file = Node::parse_own(bytes, &import.source.shown, "feature", FIELDS)?;
    add(import, linker, &file, &|_| None, json!({}))
}

/// Adds the feature that `file` describes, with these facts too.
pub fn add(
    import: &mut Import,
    linker: &mut Linker,
    file: &Node,
    generated: Generated,
    mut facts: Value,
) -> Result<()> {
    let mut program = FeatureProgram::default();
    (program.declaration, program.values) = parameters(import, linker, file)?;
    let stem = file_name(&import.source.shown).split('.').next().unwrap_or_default();
    let lone = file.holding(json!({ stem: { "at": "light" } }));
    let all = file.get("passes").unwrap_or(&lone);
    at_most("passes", all.members()?.len(), Pass::MOST).map_err(|error| all.blame(error))?;
    for node in all.members()? {
        let at = node.need("at")?.choice(TIMES)?;
        let (work, entries) = work(import, linker, node, at, &program.declaration)?;
        let shader = node.get("shader").map_or_else(|| file.need("shader"), Ok)?;
        let name: &str = shader.read()?;
        let path = if generated(name).is_some() { name.into() } else { passes::path_of(import, name)? };
        let request = Request { declaration: &program.declaration, path: &path, at, work: &work, entries: &entries };
        let mut read = |path: &str| generated(path).map_or_else(|| passes::wgsl(import, path), Ok);
        let module = oriel_shade::feature::compile(&request, &mut program.buffers, &mut read);
        program.passes.push(Pass { name: node.key().into(), at, work, module: module.map_err(|it| shader.blame(it))? });
    }
    if let Some(node) = file.get("feedback") {
        let names = Vec::from_iter(program.buffers.iter().zip(0_u32..).map(|(it, index)| (it.name.as_str(), index)));
        let index =
            node.choice(&names).map_err(|error| error.with_hint("name a buffer that one of its passes uses"))?;
        let bytes = program.buffers[index as usize].bytes as usize;
        at_most("bytes of feedback", bytes, MOST_FEEDBACK).map_err(|error| node.blame(error))?;
        (program.feedback, facts["feedback"]) = (Some(index), node.to_value());
    }
    for (buffer, _) in program.buffers.iter_mut().zip(0..).filter(|it| Some(it.1) != program.feedback) {
        buffer.numbers.clear();
    }

    let memory = file.get("memory").map_or(Ok(10.0), |it| it.within(0.001..=MOST_MEMORY))?;
    if program.passes.iter().any(|pass| pass.at == At::Step) {
        facts["memory"] = json!(memory);
    }
    culling(file, &mut facts)?;
    facts["parameters"] = program.declaration.written();
    facts["passes"] = program.passes.iter().map(|pass| pass.name.as_str()).collect();
    facts["draws"] = program.passes.iter().any(|pass| matches!(pass.work, Work::Draw(_))).into();
    facts["filters"] = program.passes.iter().any(|pass| matches!(pass.work, Work::Filter)).into();
    facts["bufferBytes"] = program.buffers.iter().map(|it| u64::from(it.bytes)).sum::<u64>().into();
    program.facts = facts.to_string();
    import.add("", &program, facts).map(drop)
}

/// The declaration of a file's parameters, and the default of each.
pub fn parameters(import: &mut Import, linker: &mut Linker, file: &Node) -> Result<(Declaration, Vec<MaterialValue>)> {
    let Some(node) = file.get("parameters") else { return Ok(Default::default()) };
    let declaration = Declaration::read(node)?;
    let values = node.members()?.iter().zip(&declaration.parameters).map(|(member, parameter)| {
        let Parameter { ty, range: [least, most], .. } = *parameter;
        match (ty, member.get("default")) {
            (ParameterType::Texture(Dimension::Flat), None) => Ok(TextureSlot::default().into()),
            (ParameterType::Texture(Dimension::Flat), Some(default)) => texture(import, linker, default, parameter),
            (ParameterType::Texture(_), _) => Err(member.invalid("a `texture`, which is a feature's only kind")),
            (_, Some(default)) => written::value(default, parameter, &mut |_, _| Ok(Guid::NONE)),
            (ParameterType::Color, None) => Ok(MaterialValue::Numbers(vec![1.0; 4])),
            (_, None) => Ok(MaterialValue::Numbers(vec![0.0_f32.max(least).min(most); ty.width()])),
        }
    });
    let values = values.collect::<Result<_>>()?;
    Ok((declaration, values))
}

/// A slot, which says how its texture is sampled and no more.
pub fn texture(import: &mut Import, linker: &mut Linker, node: &Node, parameter: &Parameter) -> Result<MaterialValue> {
    if node.scalar().is_none() {
        node.only(node.key(), &[&["texture", "sampler"], written::SAMPLER_FIELDS].concat())?;
    }
    written::value(node, parameter, &mut |name, wanted| find(import, linker, name, wanted))
}

/// Checks a file's `bounds` and `whenCulled`, and adds them to its facts.
pub fn culling(file: &Node, facts: &mut Value) -> Result<()> {
    if let Some(bounds) = file.get("bounds") {
        bounds.only("bounds", &["min", "max"])?;
        let (least, most): ([f32; 3], [f32; 3]) = (bounds.need("min")?.read()?, bounds.need("max")?.read()?);
        if least.iter().zip(&most).any(|(least, most)| least > most) {
            return Err(bounds.invalid("a `min` that is nowhere above its `max`"));
        }
        facts["bounds"] = bounds.to_value();
    }
    facts["whenCulled"] = "continue".into();
    if let Some(node) = file.get("whenCulled") {
        let choice = node.choice(&["continue", "pause", "restart"].map(|it| (it, it)))?;
        if choice != "continue" && file.get("bounds").is_none() {
            return Err(node
                .invalid("\"continue\", since it has no `bounds` to be culled by")
                .with_hint("add `bounds`"));
        }
        facts["whenCulled"] = choice.into();
    }
    Ok(())
}

/// What a pass does, and the functions that it starts at.
fn work<'a>(
    import: &mut Import,
    linker: &mut Linker,
    node: &'a Node,
    at: At,
    declaration: &Declaration,
) -> Result<(Work, Vec<&'a str>)> {
    let only = |own: &[&str]| node.only(node.key(), &[&["at", "shader"], own].concat());
    match at {
        At::Step | At::View => {
            only(&["compute", "workgroups", "rounds"])?;
            let (given, mut workgroups) = (node.need("workgroups")?, [1; 3]);
            let counts = given.items().unwrap_or(std::slice::from_ref(given));
            if !(1..=3).contains(&counts.len()) {
                return Err(given.invalid("a number, or a list of up to three"));
            }
            for (count, given) in workgroups.iter_mut().zip(counts) {
                *count = given.within(1..=Pass::MOST_WORKGROUPS)?;
            }
            let rounds = node.get("rounds").map_or(Ok(1), |it| it.within(1..=Pass::MOST_ROUNDS))?;
            Ok((Work::Compute { workgroups, rounds }, vec![node.or("compute", node.key())?]))
        }
        At::Scene => {
            only(&["vertex", "fragment", "vertices", "mesh", "instances", "blend", "cull", "depth"])?;
            let entries = vec![node.or("vertex", "vertex")?, node.or("fragment", "fragment")?];
            Ok((Work::Draw(drawing(import, linker, node, declaration)?), entries))
        }
        At::Light | At::Display => {
            only(&["fragment"])?;
            Ok((Work::Filter, vec![node.or("fragment", "fragment")?]))
        }
    }
}

fn drawing(import: &mut Import, linker: &mut Linker, node: &Node, declaration: &Declaration) -> Result<Drawing> {
    let (mesh, vertices) = match (node.get("mesh"), node.get("vertices")) {
        (Some(name), None) => (mesh(import, linker, name)?, 0),
        (None, Some(count)) => (Guid::NONE, count.within(3..=1 << 28)?),
        _ => return Err(node.invalid("a pass with either `vertices` or a `mesh`")),
    };
    let instances = match node.get("instances") {
        None => Count::Fixed(1),
        Some(name) if name.read::<&str>().is_ok() => {
            let whole = declaration.parameters.iter().zip(0_u32..).filter(|it| it.0.ty == ParameterType::I32);
            let index = name.choice(&Vec::from_iter(whole.map(|(it, index)| (it.name.as_str(), index))));
            Count::Parameter(
                index.map_err(|error| error.with_hint("write a number, or the name of an `i32` parameter"))?,
            )
        }
        Some(count) => Count::Fixed(count.within(1..=1 << 24)?),
    };
    let blend = node.get("blend").map_or(Ok(AlphaMode::Opaque), |it| it.choice(BLENDS))?;
    let depth = node.get("depth");
    depth.map(|depth| depth.only("depth", &["test", "write"])).transpose()?;
    let of_depth = |key, default| depth.map_or(Ok(default), |depth| depth.or(key, default));
    Ok(Drawing {
        mesh,
        vertices,
        instances,
        blend,
        cull: node.get("cull").map_or(Ok(Cull::None), |it| it.choice(passes::CULLS))?,
        depth_test: of_depth("test", true)?,
        depth_write: of_depth("write", blend == AlphaMode::Opaque)?,
    })
}

/// A renderer fetches only what has a row in the catalog, so a built-in mesh is cooked with the feature.
fn mesh(import: &mut Import, linker: &mut Linker, name: &Node) -> Result<Guid> {
    let guid = linker.asset(name.read()?, Mesh::KIND, &name.place())?.guid;
    let Some(builtin) = BuiltinMesh::ALL.into_iter().find(|it| it.handle().guid() == guid) else { return Ok(guid) };
    let key = builtin.name().replace("builtin:", "mesh/");
    if !import.has(&key) {
        import.add(&key, &builtin.mesh(), Value::Null)?;
    }
    Ok(import.handle::<Mesh>(&key).guid())
}
