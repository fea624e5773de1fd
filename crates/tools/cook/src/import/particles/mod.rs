//! `NAME.particles.json`, which is written out as a render feature: a WGSL file and some passes for each emitter.
//!
//! Invariant: every value is checked where it was written, so what is generated from it always cooks. Only an
//! emitter's own `shader` can fail after that.

mod emitter;
mod settings;

use oriel_assets::{Digest, Mesh};
use oriel_core::{Asset, Map, Result, Value, at_most, json};
use oriel_shade::{File, feature::Hook};

use self::emitter::Emitter;
use super::{
    Import,
    feature::{self, MOST_MEMORY},
    material::passes,
};
use crate::{Node, link::Linker};

const FIELDS: &[&str] = &["emitters", "duration", "loop", "parameters", "bounds", "whenCulled"];
const MOST_EMITTERS: u64 = 8;
/// What an emitter's own shader imports, and its text.
const LIBRARY: (&str, &str) = ("builtin:particles", include_str!("particles.wgsl"));
const TEMPLATE: &str = concat!(include_str!("emitter.wgsl"), include_str!("sort.wgsl"), include_str!("draw.wgsl"));
const PARTICLE: &str = "particles::Particle";
const LOOK: &str = "particles::Look";
const HOOKS: [Hook; 3] = [
    Hook { name: "spawn", takes: &[PARTICLE], gives: PARTICLE },
    Hook { name: "update", takes: &[PARTICLE, "f32"], gives: PARTICLE },
    Hook { name: "look", takes: &[PARTICLE, LOOK], gives: LOOK },
];

/// Changes whenever the WGSL that effects are made of does.
pub fn revision() -> Digest {
    Digest::of([LIBRARY.1, TEMPLATE].concat().as_bytes())
}

pub fn import(import: &mut Import, bytes: &[u8], linker: &mut Linker) -> Result<()> {
    let file = Node::parse_own(bytes, &import.source.shown, "particle effect", FIELDS)?;
    let (declaration, _) = feature::parameters(import, linker, &file)?;
    let (all, loops) = (file.need("emitters")?, file.or("loop", false)?);
    at_most("emitters", all.members()?.len(), MOST_EMITTERS).map_err(|error| all.blame(error))?;
    if all.members()?.is_empty() {
        return Err(all.invalid("at least one emitter"));
    }
    let duration = file.get("duration").map(|it| it.within(0.001..=1e6_f32)).transpose()?;
    if loops && duration.is_none() {
        return Err(file.need("loop")?.invalid("a `duration` to start over after").with_hint("add `duration`"));
    }

    let mut written = json!({ "parameters": file.get("parameters").map_or(json!({}), Node::to_value), "passes": {} });
    feature::culling(&file, &mut written)?;
    let (mut emitters, mut files, mut memory) = (Map::new(), Vec::new(), 0.0_f32);
    for (nth, node) in all.members()?.iter().enumerate() {
        let mut emitter = Emitter::read(node, nth, &declaration, duration, loops)?;
        if let Some(texture) = node.get("texture") {
            feature::texture(import, linker, texture, &emitter.texture())?;
            written["parameters"][&emitter.texture().name] =
                json!({ "type": "texture", "default": texture.to_value() });
        }
        if let Some(mesh) = node.get("mesh") {
            linker.asset(mesh.read()?, Mesh::KIND, &mesh.place())?;
        }
        if let Some(shader) = node.get("shader") {
            own_shader(import, shader, &mut emitter).map_err(|error| shader.blame(error))?;
        }
        let path = format!("builtin:emitter{nth}");
        for (name, mut pass) in emitter.passes()? {
            pass["shader"] = path.as_str().into();
            written["passes"][format!("{name} {}", node.key())] = pass;
        }
        files.push((path, format!("{}#{}", import.source.shown, node.key()), emitter.wgsl(TEMPLATE)));
        memory = memory.max(emitter.lifetime);
        emitters.insert(node.key().into(), emitter.facts());
    }
    written["memory"] = json!(memory.min(MOST_MEMORY));

    let is_steady = emitters.values().any(|it| it["rate"] != json!(0.0));
    let duration = duration.or((!is_steady).then_some(0.0));
    let facts = json!({ "particles": { "duration": duration, "loop": loops, "emitters": Value::Object(emitters) } });
    let generated = |path: &str| match files.iter().find(|it| it.0 == path) {
        Some((_, name, text)) => Some(File { name: name.clone(), text: text.clone() }),
        None => path.ends_with(LIBRARY.0).then(|| File { name: LIBRARY.0.into(), text: LIBRARY.1.into() }),
    };
    feature::add(import, linker, &file.holding(written), &generated, facts)
}

/// Has an emitter call whichever of its three functions the author's file has.
fn own_shader(import: &mut Import, name: &Node, emitter: &mut Emitter) -> Result<()> {
    let path = passes::path_of(import, name.read()?)?;
    let hint = "\"Your own WGSL\" in particles.md has an example: `oriel docs particles`";
    let hooks = oriel_shade::feature::hooks_in(passes::wgsl(import, &path)?, &HOOKS, hint)?;
    if hooks.is_empty() {
        return Err(name.invalid("WGSL that has `fn spawn`, `fn update` or `fn look`"));
    }
    emitter.call(&path, &hooks);
    Ok(())
}
