//! The errors of paths and navigation.

super::section! {
    /// A `Path` cannot be followed: it is empty, has no length, or holds a number that is not finite.
    InvalidPath = "invalid-path" { entity: String, wanted: String }
    expected "the `Path` of `{entity}` to have {wanted}"
    hint "correct its `points`; what follows it stands still until then";

    /// An agent or a query needs a navigation mesh, and the World has none.
    NavMeshMissing = "nav-mesh-missing" { user: String }
    expected "a navigation mesh for `{user}`"
    hint "give an entity of a scene file a `NavSurface`; cooking then bakes one from that scene's meshes";

    /// Baking a navigation mesh found nowhere to stand.
    NavMeshEmpty = "nav-mesh-empty" { entity: String, reason: String }
    expected "ground for the `NavSurface` of `{entity}` to cover, but {reason}"
    hint "give the scene a floor that is wider than `agentRadius` on each side, and no steeper than `maxSlopeDegrees`";

    /// An agent is too far from every navigation mesh to walk on one.
    OffNavMesh = "off-nav-mesh" { entity: String, position: [f32; 3] }
    expected "`{entity}` to be on a navigation mesh, or within a few metres of one"
    hint "move it onto walkable ground; `oriel navigation path` gives the nearest point that is";
}
