//! The errors of scenes.

super::section! {
    /// Something is to be drawn, but no camera is active.
    NoCamera = "no-camera" {}
    expected "an entity with an active `Camera`"
    hint "add one to the scene, with a `Transform` that looks at the subject";

    /// A component's fields do not make sense together, so it has no effect.
    InvalidComponent = "invalid-component" { entity: String, component: String, wanted: String }
    expected "the `{component}` of `{entity}` to have {wanted}"
    hint "correct it in the scene file, or in the system that sets it";

    /// No entity has a path that ends as given.
    EntityNotFound = "entity-not-found" { name: String }
    expected "an entity called `{name}`"
    hint "check its key in the scene file; a `SceneInstance` spawns its entities only once it has loaded";

    /// Several entities have paths that end as given.
    AmbiguousName = "ambiguous-name" { name: String, paths: Vec<String> }
    expected "one entity called `{name}`"
    hint "give more of its path, as listed in `paths`";

    /// An entity that is not a light has the `stationary` kind of `Mobility`. It is still drawn.
    MobilityWrongKind = "mobility-wrong-kind" { entity: String }
    expected "`{entity}` to be a light, since its `Mobility` is stationary"
    hint "use `static` for something that never moves, or remove its `Mobility`";

    /// A static or stationary entity moved. It is still drawn where it now is.
    StaticEntityMoved = "static-entity-moved" { entity: String }
    expected "`{entity}` to stay where it was placed, as its `Mobility` promises"
    hint "remove its `Mobility`, or stop moving it and its ancestors";

    /// An asset is of a game's own kind, and no plugin that is running has a loader for that kind.
    AssetLoaderMissing = "asset-loader-missing" { asset: String, kind: String }
    expected "a loader for the kind {kind}, to read `{asset}`"
    hint "call `scope.asset_loader` in a plugin that is still running";

    /// A loader is added for a kind that has one.
    DuplicateAssetLoader = "duplicate-asset-loader" { kind: String }
    expected "one loader for the kind {kind}"
    hint "give the kind another name, or stop the plugin that has its loader";

    /// An input file names a key that does not exist.
    UnknownKey = "unknown-key" { key: String }
    expected "a key such as `KeyW`, `Space`, `ArrowUp` or `MouseLeft`, but found `{key}`"
    hint "use the names of the browser's `KeyboardEvent.code`";

    /// A game or an input file names an action or an axis that the project does not have.
    UnknownAction = "unknown-action" { action: String, actions: Vec<String> }
    expected "an action or axis called `{action}`"
    hint "use one of the names in `actions`, or add it under `[actions]` or `[axes]` in `oriel.toml`";
}
