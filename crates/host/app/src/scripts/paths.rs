//! What a script can ask of a `Path`.

use std::sync::Arc;

use oriel_core::{Result, json, math::Vec3};
use oriel_ecs::Entity;
use oriel_navigation::{Curve, curve_of};
use oriel_script::{Context, WithVectors, functions};

/// A condition or a hook only reads, and so measures it afresh.
fn curve(cx: &mut Context, path: Entity) -> Result<Arc<Curve>> {
    match cx.world_mut() {
        Ok(world) => curve_of(world, path),
        Err(_) => Curve::of(cx.world()?, path).map(Arc::new),
    }
}

functions! { paths:
    /// How many metres long an entity's `Path` is, in the world.
    fn length(cx, path: Entity) -> f32 {
        Ok(curve(cx, path)?.length())
    }

    /// The place in the world that is this many metres along it. `rotation` turns -Z along the path.
    fn sample(cx, path: Entity, distance: f32) -> WithVectors as "{ position: Vec3; rotation: Quat }" {
        let pose = curve(cx, path)?.sample(distance);
        Ok(WithVectors(json!({ "position": pose.position, "rotation": pose.rotation })))
    }

    /// How many metres along it is the place that is nearest to a point.
    fn nearest(cx, path: Entity, point: Vec3) -> f32 {
        Ok(curve(cx, path)?.nearest(point))
    }
}
