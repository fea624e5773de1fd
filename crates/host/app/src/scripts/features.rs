//! What a script tells its render features, and hears from them.

use oriel_core::{Value, json};
use oriel_ecs::Entity;
use oriel_feature::RenderFeature;
use oriel_script::functions;
use oriel_shell::RenderFeedback;

use crate::invalid;

functions! { features:
    /// Replaces the `data` of an entity's `RenderFeature`. The numbers cross as bytes, so many are cheap.
    fn set_data(cx, entity: Entity, numbers: Vec<f32>) -> () {
        if !oriel_frame::features::MET {
            return Err(invalid("entity", "an entity with a `RenderFeature`", entity));
        }
        cx.world_mut()?.get_mut::<RenderFeature>(entity).map(|feature| feature.data = numbers)
    }

    /// Takes the oldest feedback: a feature's buffer as one frame left it, and the ticks that had run by that frame.
    fn receive(cx) -> Option<Value> as "{ entity: Entity; frame: number; tick: number; numbers: number[] }" {
        let world = cx.world_mut()?;
        let heard = if RenderFeedback::MAY_MEET { world.resource_mut::<RenderFeedback>()?.receive() } else { None };
        Ok(heard.map(|it| {
            // JSON has no such numbers.
            let finite = it.numbers.iter().map(|it| if it.is_nan() { 0.0 } else { it.clamp(f64::MIN, f64::MAX) });
            json!({ "entity": it.entity.to_bits(), "frame": it.frame, "tick": it.tick, "numbers": Vec::from_iter(finite) })
        }))
    }
}
