//! The errors of animation.

super::section! {
    /// A clip or a skin names a joint that its entity's model lacks. None of it is applied.
    JointMissing = "joint-missing" { entity: String, joint: String, asset: String }
    expected "a joint at `{joint}` in the model of `{entity}`, for `{asset}`"
    hint "use clips and skins made for this model, and do not rename or despawn its joints";

    /// A clip, a graph or a skin is not in the catalog, or did not load. Its entity keeps its pose.
    AnimationMissing = "animation-missing" { entity: String, asset: String }
    expected "`{asset}` to be there, to animate `{entity}`"
    hint "see the cause; `oriel asset list` names each clip, such as `models/Fox.glb#clip/Run`";

    /// An `Animator` names a state, a parameter or a layer that its graph lacks.
    UnknownAnimationName = "unknown-animation-name" { entity: String, what: String, name: String, names: Vec<String> }
    expected "a {what} of the graph of `{entity}`, but found `{name}`"
    hint "use one of `names`, or add it to the graph";

    /// The joints of an IK solver, a spring or a ragdoll do not form what it needs, so it has no effect.
    InvalidChain = "invalid-chain" { entity: String, component: String, wanted: String }
    expected "the `{component}` of `{entity}` to have {wanted}"
    hint "name joints that descend from one another and lie apart; `oriel query` lists a model's joints";
}
