//! What a script can ask of the navigation meshes.

use oriel_core::{json, math::Vec3};
use oriel_navigation::Navigation;
use oriel_script::{WithVectors, functions};

functions! { navigation:
    /// Whether there is a navigation mesh to ask.
    fn is_ready(cx) -> bool {
        cx.world()?.resource().map(Navigation::is_ready)
    }

    /// The point of a mesh that is nearest to this one.
    fn nearest(cx, point: Vec3) -> Vec3 {
        cx.world()?.resource::<Navigation>()?.nearest(point)
    }

    /// A short way between the ground nearest to two points. If it is not `complete`, it ends as near as can be walked.
    fn path(cx, from: Vec3, to: Vec3) -> WithVectors as "{ points: Vec3[]; complete: boolean; length: number }" {
        let path = cx.world()?.resource::<Navigation>()?.path(from, to)?;
        Ok(WithVectors(json!({ "points": path.points, "complete": path.complete, "length": path.length() })))
    }

    /// How far a straight walk from one point towards another gets before it meets a wall or a drop.
    fn walk(cx, from: Vec3, to: Vec3) -> Vec3 {
        cx.world()?.resource::<Navigation>()?.walk(from, to)
    }
}
