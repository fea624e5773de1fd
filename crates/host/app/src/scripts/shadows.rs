//! What a script can ask of the budget for shadows.

use oriel_core::{Value, json};
use oriel_ecs::Entity;
use oriel_scene::Shadows;
use oriel_script::{Json, functions};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    resolution: Option<u32>,
    cascades: Option<u32>,
}

functions! { shadows:
    /// The room for shadow maps, and what each light with `Shadows` asks of it.
    fn budget(cx) -> Value as "{ maps: number; freeMaps: number; texels: number; freeTexels: number; lights: { name: string; maps: number; resolution: number; granted: boolean }[] }" {
        Shadows::budget(cx.world_mut()?).map(|budget| json!(budget))
    }

    /// Throws `shadow-budget-exceeded` unless such `Shadows` would fit on this light, beside all the others.
    fn check(cx, light: Entity, request: Json<Request> as "{ resolution?: number; cascades?: number }") -> () {
        let mut shadows = Shadows::default();
        shadows.resolution = request.0.resolution.unwrap_or(shadows.resolution);
        shadows.cascades = request.0.cascades.unwrap_or(shadows.cascades);
        shadows.check(cx.world_mut()?, light)
    }
}
