//! What a script can ask of an `Animator`.

use oriel_animation::Animator;
use oriel_core::Value;
use oriel_ecs::Entity;
use oriel_script::functions;

use crate::invalid;

functions! { animation:
    /// Sets a parameter of an entity's `Animator` to a number or a flag.
    fn set(cx, entity: Entity, name: String, value: Value) -> () {
        let number = value.as_f64().or(value.as_bool().map(f64::from));
        let number = number.ok_or_else(|| invalid(&name, "a finite number, true or false", &value))?;
        if cx.world()?.get::<Animator>(entity)?.get(&name) != Some(number as f32) {
            cx.world_mut()?.get_mut::<Animator>(entity)?.set(&name, number);
        }
        Ok(())
    }

    /// What a parameter was last set to.
    fn get(cx, entity: Entity, name: String) -> Option<f32> {
        Ok(cx.world()?.get::<Animator>(entity)?.get(&name))
    }

    /// Sets a trigger, which holds until the graph has next advanced.
    fn trigger(cx, entity: Entity, name: String) -> () {
        cx.world_mut()?.get_mut::<Animator>(entity).map(|animator| animator.trigger(&name))
    }

    /// Cross-fades to the start of a state of any layer, whatever the transitions say.
    fn play(cx, entity: Entity, state: String) -> () {
        cx.world_mut()?.get_mut::<Animator>(entity).map(|animator| animator.play(&state))
    }

    /// The state of the first layer. Empty until the graph has started.
    fn state(cx, entity: Entity) -> String {
        Ok(cx.world()?.get::<Animator>(entity)?.state().into())
    }
}
