super::section! {
    /// An entity handle was used after its entity was despawned.
    StaleEntity = "stale-entity" { entity: String }
    expected "an entity that is still alive"
    hint "check `world.contains(entity)` before using a stored handle";
}
