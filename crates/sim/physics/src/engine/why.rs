//! The first thing that keeps two colliders from stopping each other.
//!
//! Invariant: rules are read from components, so they hold after an edit; distances are those of the last step.

use oriel_ecs::{Disabled, Entity, World};
use oriel_scene::add_descendants;

use super::{
    Part, Physics, Sim,
    casts::gap,
    colliders::collider_of,
    dim::{CharacterController, RigidBody, parry::query},
    owner,
};
use crate::{BodyKind, Verdict};

/// Reasons, from the furthest from touching to the nearest.
const ORDER: [&str; 10] = [
    "same-body",
    "disabled",
    "invalid",
    "layers",
    "neither-dynamic",
    "joined",
    "sensor",
    "loading",
    "not-stepped",
    "apart",
];

/// Fails with those of the two that have no collider in this dimension.
pub(crate) fn why_touch(world: &World, a: Entity, b: Entity) -> Result<Verdict, Vec<Entity>> {
    let [of_a, of_b] = [a, b].map(|top| {
        let mut all = vec![top];
        add_descendants(world, &mut all);
        all.retain(|&it| collider_of(world, it).is_some());
        all
    });
    let sim = world.resource::<Physics>().ok().and_then(|physics| physics.sim.as_deref());
    let verdicts = of_a.iter().flat_map(|&a| of_b.iter().map(move |&b| judge(world, sim, [a, b])));
    // A pair that overlaps and passes through is what the question is about, whatever other pairs there are.
    let rank = |it: &Verdict| {
        let overlaps = it.distance == Some(0.0) && it.reason != Some("same-body");
        (
            it.touching,
            overlaps,
            ORDER.iter().position(|&reason| Some(reason) == it.reason),
            -it.distance.unwrap_or(f32::MAX),
        )
    };
    let best = verdicts.reduce(|best, next| if rank(&next) > rank(&best) { next } else { best });
    best.ok_or_else(|| [(a, of_a), (b, of_b)].into_iter().filter(|it| it.1.is_empty()).map(|it| it.0).collect())
}

fn judge(world: &World, sim: Option<&Sim>, pair: [Entity; 2]) -> Verdict {
    let solids = pair.map(|it| Some(sim?.colliders.get(&it.to_bits())?.handle));
    let (mut distance, mut touching) = (None, false);
    if let (Some(sim), [Some(a), Some(b)]) = (sim, solids) {
        touching = sim.touching(a).any(|other| other == b);
        let [a, b] = [a, b].map(|handle| &sim.rapier.colliders[handle]);
        let exact = query::distance(a.position(), a.shape(), b.position(), b.shape()).ok().map(|it| it.distance);
        distance = exact.or_else(|| gap(a.position(), a.shape(), b, 10.0)).map(|gap| gap.max(0.0));
    }
    let verdict = obstacle(world, sim, pair).unwrap_or_else(|| match solids {
        _ if touching => Verdict { touching, reason: None, hint: String::new(), about: pair.into(), distance },
        [Some(_), Some(_)] if distance.is_none_or(|it| it > 0.0) => {
            let hint = "they would collide if they met. See their shapes with `PhysicsSettings.showColliders`; a fast \
                        body that passes through a moving one needs `continuous`";
            Verdict::no("apart", &pair, hint)
        }
        _ => Verdict::no(
            "not-stepped",
            &pair,
            "nothing keeps them from colliding, but physics has yet to see this: step once",
        ),
    });
    Verdict { distance, ..verdict }
}

fn obstacle(world: &World, sim: Option<&Sim>, pair: [Entity; 2]) -> Option<Verdict> {
    let ([Some(a), Some(b)], owners) = (pair.map(|it| collider_of(world, it)), pair.map(|it| owner(world, it))) else {
        return None;
    };
    if pair[0] == pair[1] || owners[0].is_some() && owners[0] == owners[1] {
        return Some(Verdict::no("same-body", &pair, "they are parts of one body; give one a `RigidBody` of its own"));
    }
    for entity in pair.into_iter().chain(owners.into_iter().flatten()) {
        let fault = |part| sim?.faults.get(&(entity.to_bits(), part));
        if world.has::<Disabled>(entity) {
            return Some(Verdict::no("disabled", &[entity], "remove its `Disabled`"));
        } else if let Some(fault) = fault(Part::Body).or(fault(Part::Collider)) {
            return Some(Verdict::no("invalid", &[entity], format!("physics left it out, since it expected {fault}")));
        } else if sim.is_some_and(|sim| sim.waiting.get(&entity.to_bits()).is_some_and(|wait| wait.shapeless)) {
            return Some(Verdict::no("loading", &[entity], "its meshes are on their way: step again"));
        }
    }
    if a.layers & b.mask == 0 || b.layers & a.mask == 0 {
        let found =
            format!("the first has layers {} and mask {}, the second {} and {}", a.layers, a.mask, b.layers, b.mask);
        return Some(Verdict::no(
            "layers",
            &pair,
            format!("each must have a bit of its `layers` in the other's `mask`, but {found}"),
        ));
    }
    let kinds = owners.map(|it| world.try_get::<RigidBody>(it?).map(|body| body.kind));
    let walks = pair.iter().any(|&it| world.has::<CharacterController>(it));
    let moves = walks
        || kinds.iter().flatten().any(|&kind| kind != BodyKind::Fixed)
        || owners.iter().flatten().any(|&it| world.has::<CharacterController>(it));
    let sensor = pair.into_iter().zip([a.sensor, b.sensor]).find(|it| it.1 && moves);
    if let Some((sensor, _)) = sensor {
        return Some(Verdict::no(
            "sensor",
            &[sensor],
            "a sensor sends contact events, but stops nothing: unset `sensor`",
        ));
    }
    if !walks && !kinds.contains(&Some(BodyKind::Dynamic)) {
        let hint = "give one a dynamic `RigidBody` or a `CharacterController`; a kinematic body is enough for a sensor";
        return Some(Verdict::no("neither-dynamic", &pair, hint));
    }
    let (sim, [first, second]) = (sim?, owners.map(|it| Some(sim?.bodies.get(&it?.to_bits())?.handle)));
    let mut joints = sim.rapier.impulse_joints.joints_between(first?, second?);
    joints
        .any(|(_, joint)| !joint.data.contacts_enabled)
        .then(|| Verdict::no("joined", &pair, "set `collide` on the joint between them"))
}
