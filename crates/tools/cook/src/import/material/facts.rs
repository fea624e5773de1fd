//! What the catalog says of a material, with all that it inherits.

use oriel_assets::{
    Material,
    material::{Pass, Resolved},
    written::material::{ALPHA_MODES, STANDARD},
};
use oriel_core::{Result, Value, json};

use super::passes::{CULLS, OPERATIONS, TESTS};

/// The facts of a model's material. `layers` are its glTF extensions.
pub fn of_standard(material: &Material, layers: &[&str]) -> Result<Value> {
    Ok(of(&Resolved::standard().strict_child(material)?, &[STANDARD.into()], layers))
}

pub fn of(resolved: &Resolved, lineage: &[String], layers: &[&str]) -> Value {
    let mut facts = json!({
        "lineage": lineage,
        "layers": layers,
        "passes": Vec::from_iter(resolved.passes.iter().map(pass)),
    });
    // The standard material's are always the same, and a catalog has many of its children.
    if lineage.first().is_none_or(|root| root != STANDARD) {
        facts["parameters"] = resolved.declaration.written();
        facts["layout"] = json!(resolved.declaration.digest());
    }
    facts
}

/// A pass as a file would write it, without the state that is rarely set and is not.
fn pass(pass: &Pass) -> Value {
    let (state, plain) = (pass.state(), Pass { blend: pass.blend, ..Pass::default() }.state());
    let mut facts = json!({
        "name": pass.name,
        "shader": pass.program.as_ref().map_or(STANDARD.into(), |program| program.place(0).file),
        "blend": label(ALPHA_MODES, state.blend),
        "cull": label(CULLS, state.cull),
    });
    let depth = [state, plain].map(|it| (it.depth_test, it.depth_write, it.depth_bias));
    let optional = [
        ("digest", pass.program.as_ref().map(|program| json!(program.digest))),
        ("reach", pass.reach.map(oriel_core::schema::float_value)),
        ("order", pass.order.map(Value::from)),
        ("colorWrite", (!state.color_write).then_some(false.into())),
        ("shadow", (!state.shadow).then_some(false.into())),
        ("unlit", state.unlit.then_some(true.into())),
        (
            "depth",
            (depth[0] != depth[1])
                .then(|| json!({ "test": label(TESTS, depth[0].0), "write": depth[0].1, "bias": depth[0].2 })),
        ),
        (
            "stencil",
            state.stencil.map(|it| {
                let [pass, fail, depth_fail] = [it.pass, it.fail, it.depth_fail].map(|it| label(OPERATIONS, it));
                json!({
                    "reference": it.reference, "compare": label(TESTS, it.compare), "pass": pass, "fail": fail,
                    "depthFail": depth_fail, "readMask": it.read_mask, "writeMask": it.write_mask,
                })
            }),
        ),
    ];
    for (key, value) in optional {
        value.into_iter().for_each(|value| facts[key] = value);
    }
    facts
}

fn label<T: PartialEq>(names: &[(&str, T)], value: T) -> Value {
    names.iter().find(|name| name.1 == value).map(|name| name.0).into()
}
