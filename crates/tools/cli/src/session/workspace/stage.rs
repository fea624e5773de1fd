//! What a preview's World holds: its subject, and a camera and light where that has none.
//!
//! Invariant: none of the game's code runs in it. It knows the game's components, so that scenes can be spawned.

use oriel::{TextureSlot, prelude::*};
use oriel_assets::Row;
use oriel_core::{
    Value, codes, json,
    schema::{FieldType, Schema},
};
use oriel_ecs::Declaration;

use crate::session::Session;

/// The name of what a preview adds: an entity, and a texture's material.
const OWN: &str = "(preview)";
const LIGHTS: [&str; 6] =
    ["DirectionalLight", "EnvironmentLight", "PhysicalSky", "PointLight", "SpotLight", "AreaLight"];

/// What [`game`] is started with.
pub fn data(row: &Row, components: &[Schema]) -> Value {
    let texture = match row.kind.as_str() {
        "texture" => Some(row.path.clone()),
        "video" => Some(format!("{}#picture", row.path)),
        _ => None,
    };
    json!({ "components": components, "texture": texture, "repeats": row.facts.contains_key("particles") })
}

/// The game that a preview's process runs.
pub fn game(scope: &mut Scope) -> Result<()> {
    let world = scope.world();
    let mut data = world.resource::<Page>()?.data().clone();
    for schema in serde_json::from_value::<Vec<Schema>>(data["components"].take()).map_err(Error::game)? {
        world.declare(Declaration::from_schema(schema)?)?;
    }
    if let Some(texture) = data["texture"].as_str() {
        let assets = world.resource_mut::<Assets>()?;
        let flat = Material::default().with_unlit(true).with_double_sided(true).with_alpha_mode(AlphaMode::Blend);
        let flat =
            flat.with_base_color(Color::hex(0xffffff)).with_base_color_map(TextureSlot::new(assets.find(texture)?));
        assets.add(OWN, &flat)?;
    }
    if data["repeats"] == true { scope.system(FixedUpdate, repeat) } else { Ok(()) }
}

/// Plays an effect again once its last particle has died.
fn repeat(mut players: Query<(&mut ParticlePlayer, &RenderFeature)>) {
    for (mut player, feature) in &mut players {
        player.playing |= !feature.active;
    }
}

/// The entity that shows an asset, as a scene file would have it. A scene needs none.
pub fn subject(row: &Row, builtin: &[Schema]) -> Result<Option<Value>> {
    let (guid, fact) = (row.guid, |name| row.facts.get(name).and_then(Value::as_f64).unwrap_or(1.0));
    let mut quad = json!({
        "MeshRenderer": { "mesh": "builtin:quad", "material": OWN },
        "Transform": { "scale": [fact("width") / fact("height"), 1, 1] },
    });
    Ok(Some(match row.kind.as_str() {
        "scene" => return Ok(None),
        "mesh" => json!({ "MeshRenderer": { "mesh": guid } }),
        "material" => json!({ "MeshRenderer": { "mesh": "builtin:sphere", "material": guid } }),
        "texture" => quad,
        "video" => {
            quad["VideoPlayer"] = json!({ "video": guid, "looping": true });
            quad
        }
        "atlas" => json!({ "Sprite": { "atlas": guid } }),
        "render-feature" if row.facts.contains_key("particles") => json!({ "ParticlePlayer": { "effect": guid } }),
        // A filter needs a picture to work on.
        "render-feature" if row.facts.get("filters") == Some(&true.into()) => {
            json!({ "RenderFeature": { "program": guid }, "MeshRenderer": { "mesh": "builtin:sphere" } })
        }
        "equirect" => json!({
            "MeshRenderer": { "mesh": "builtin:sphere" }, "Sky": {},
            "EnvironmentLight": { "map": guid, "luminance": 1.0 / Camera::default().exposure() },
        }),
        "animation-clip" => json!({ "scene": row.origin.source, "AnimationPlayer": { "clip": guid } }),
        "audio" => json!({ "SoundSource": { "clip": guid } }),
        // The first component that takes one shows it.
        kind => {
            let wanted = FieldType::Asset(kind.into());
            let mut fields = builtin.iter().flat_map(|schema| schema.fields.iter().map(move |field| (schema, field)));
            let (schema, field) = fields.find(|(_, field)| field.ty == wanted).ok_or_else(|| codes::NotAvailable {
                feature: format!("preview for an asset of the kind `{kind}`"),
                instead: "use `oriel asset inspect`".into(),
            })?;
            json!({ &schema.name: { &field.name: guid } })
        }
    }))
}

/// Spawns the subject in a World that has just started, and whatever it takes to see that.
pub fn arrange(session: &Session, row: &Row, subject: Option<Value>) -> Result<()> {
    session.ask("subject", json!({ "asset": row.guid }))?;
    if let Some(components) = subject {
        session.ask("spawn", json!({ "name": "subject", "components": components }))?;
    }
    let has = |component: &str| {
        let found = session.ask("query", json!({ "with": [format!("oriel.{component}")], "fields": [], "limit": 1 }));
        found.is_ok_and(|found| found["total"] != 0)
    };
    let mut own = json!({});
    if !LIGHTS.into_iter().any(has) {
        // It turns with the camera, and so shines over its left shoulder.
        own["oriel.DirectionalLight"] = json!({ "direction": [0.3, -0.7, -0.65], "illuminance": 2600 });
        own["oriel.EnvironmentLight"] =
            json!({ "zenith": [1, 1, 1], "horizon": [0.75, 0.75, 0.75], "ground": [0.25, 0.25, 0.25] });
    }
    if row.facts.contains_key("triangles") || !has("Camera") {
        let is_flat = matches!(row.kind.as_str(), "texture" | "video")
            || (["Sprite", "TileLayer"].into_iter().any(has) && !has("MeshRenderer"));
        session.ask("observer set", if is_flat { json!({ "height": 1 }) } else { json!({ "fov": 45 }) })?;
        let seen = session.ask("observer focus", Value::Null)?;
        session.ask("observer release", Value::Null)?;
        let [eye, target]: [Vec3; 2] =
            serde_json::from_value(json!([seen["eye"], seen["lookAt"]])).map_err(Error::game)?;
        let (place, distance) = (Transform::at(eye).looking_at(target), eye.distance(target));
        own["oriel.Transform"] = json!({ "position": eye, "rotation": place.rotation });
        own["oriel.Camera"] = json!({
            "near": distance / 100.0, "far": distance * 100.0, "background": "#2b2e35", "priority": i32::MIN,
            "tonemap": if is_flat { "linear" } else { "neutral" },
        });
        if is_flat {
            (own["oriel.Camera"]["projection"], own["oriel.Camera"]["height"]) =
                ("orthographic".into(), seen["height"].clone());
        } else {
            own["oriel.Msaa"] = json!({});
        }
    }
    if own != json!({}) {
        session.ask("spawn", json!({ "name": OWN, "components": own }))?;
    }
    Ok(())
}

/// Puts out the light that [`arrange`] added, once the scene has one of its own.
pub fn yield_light(session: &Session) {
    let has_own = |component: &str| {
        let found = session.ask("query", json!({ "with": [format!("oriel.{component}")], "fields": [], "limit": 2 }));
        found.is_ok_and(|found| found["items"].as_array().into_iter().flatten().any(|it| it["name"] != OWN))
    };
    if LIGHTS.into_iter().any(has_own) {
        for field in ["oriel.DirectionalLight", "oriel.EnvironmentLight"] {
            let removal = [("name", json!(OWN)), ("field", json!(field)), ("value", Value::Null)];
            // It may have added none.
            _ = session.relay("set", removal.into_iter().map(|(key, value)| (key.into(), value)).collect(), &[]);
        }
    }
}
