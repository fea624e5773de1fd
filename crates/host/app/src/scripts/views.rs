//! What a script can ask of a camera, and of a render target.

use oriel_core::{
    Result, json,
    math::{Vec2, Vec3},
};
use oriel_ecs::Entity;
use oriel_input::Input;
use oriel_scene::CameraView;
use oriel_script::{Context, Js, Outcome, Shape, WithVectors, functions};
use oriel_shell::{TargetPixels, TargetState, Targets};

pub mod cameras {
    use super::*;

    fn view(cx: &Context, camera: Entity) -> Result<CameraView> {
        let world = cx.world()?;
        CameraView::of(world, camera, world.resource::<Input>()?.viewport())
    }

    functions! { cameras:
        /// The pixel of the screen, or of its target, where a camera shows a point of the world. Null behind the eye.
        fn project(cx, camera: Entity, point: Vec3) -> Option<WithVectors> as "Vec2" {
            Ok(view(cx, camera)?.project(point).map(|pixel| WithVectors(json!(pixel))))
        }

        /// The line of sight through a pixel, such as the pointer's. Null outside the camera's viewport.
        fn ray(cx, camera: Entity, pixel: Vec2) -> Option<WithVectors> as "{ origin: Vec3; direction: Vec3 }" {
            let ray = view(cx, camera)?.ray(pixel);
            Ok(ray.map(|(origin, direction)| WithVectors(json!({ "origin": origin, "direction": direction }))))
        }
    }
}

/// Crosses as its entity, its width and its height, and then its bytes.
struct Pixels(TargetPixels);

impl Outcome for Pixels {
    const SHAPE: Shape = Shape { ty: "ReturnType<typeof parsePixels>", optional: false, through: "parsePixels" };

    fn give(self) -> Js {
        let head = [self.0.target().to_bits() as f64, self.0.width.into(), self.0.height.into()];
        Js::Bytes([head.map(f64::to_le_bytes).as_flattened(), &self.0.rgba[..]].concat())
    }
}

functions! { targets:
    /// Whether an entity's `RenderTarget` held a picture when this update began.
    fn state(cx, target: Entity) -> String as "'drawn' | 'uninitialised'" {
        let is_drawn = cx.world()?.resource::<Targets>()?.state(target) == TargetState::Drawn;
        Ok(if is_drawn { "drawn" } else { "uninitialised" }.into())
    }

    /// Asks for a target's picture, as this update leaves the World. The next update waits for the answer.
    fn read(cx, target: Entity) -> () {
        cx.world_mut()?.resource_mut::<Targets>().map(|targets| targets.read(target))
    }

    /// Takes the oldest answer.
    fn receive(cx) -> Option<Pixels> {
        Ok(cx.world_mut()?.resource_mut::<Targets>()?.receive().map(Pixels))
    }
}
