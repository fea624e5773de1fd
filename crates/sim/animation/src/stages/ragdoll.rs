//! Lets physics move a model's joints.
//!
//! Invariant: a ragdoll's bodies are ordinary entities with no parent, which live for as long as it lists them. So
//! physics knows nothing of ragdolls, and a snapshot or a save holds one as it holds any bodies.

use oriel_assets::Corners;
use oriel_core::{
    Result,
    math::{Mat3, Quat, Vec3},
};
use oriel_ecs::{Commands, Component, Entity, Query, World};
use oriel_physics::{Collider, ColliderShape, Joint, JointKind, RigidBody};
use oriel_scene::{MeshRenderer, Name, Transform, add_descendants, lineage};

use super::{
    SplineIk, Stage, TwoBoneIk,
    rig::{Rig, rotation_of},
};
use crate::{SkinnedMesh, faults::are_amounts, joints::children, skin::flesh};

const MOST_BODIES: usize = 128;

/// Gives a joint and its descendants to physics, as bodies held together by ball joints.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct Ragdoll {
    /// What holds the joints. By default, the nearest scene instance, player or animator at or above this entity.
    pub model: Option<Entity>,
    /// The uppermost joint that falls, by its name or an end of its path. By default, this entity.
    pub root: String,
    /// How much of the pose is the bodies'. They are made when it rises above 0, and despawned at 0.
    #[field(min = 0, max = 1)]
    pub weight: f32,
    /// Half of a bone's width, in the world. A bone that is shorter than this has no body.
    #[field(unit = "m", min = 0)]
    pub radius: f32,
    /// Of all of its bodies, which share it evenly.
    #[field(unit = "kg", min = 0)]
    pub mass: f32,
    /// What they start with, in the world.
    #[field(unit = "m/s")]
    pub velocity: Vec3,
    /// How far a bone may lean each way from its pose.
    #[field(unit = "rad", min = 0, max = 3)]
    pub swing: f32,
    /// How far it may turn each way about its length.
    #[field(unit = "rad", min = 0, max = 3)]
    pub twist: f32,
    /// How hard each bone is drawn to the clips' pose as that changes. With 0, it is limp.
    #[field(unit = "N·m/rad", min = 0)]
    pub stiffness: f32,
    /// Whether the root stays with the clips, so that only what hangs from it is loose.
    pub pinned: bool,
    /// The collision layers that its bodies are on.
    pub layers: u32,
    /// Those that they meet. By default, all but their own.
    pub mask: u32,
    /// Kept by the engine: its bodies, the root's first.
    bodies: Vec<Entity>,
}

/// Kept by the engine, on a body that a `Ragdoll` made.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RagdollBody {
    /// The entity with the `Ragdoll`.
    pub ragdoll: Option<Entity>,
    /// The joint that it moves.
    pub joint: Option<Entity>,
}

impl Default for Ragdoll {
    fn default() -> Self {
        Self::new("")
    }
}

impl Ragdoll {
    /// For this joint and its descendants, which fall at once.
    pub fn new(root: impl Into<String>) -> Self {
        Self {
            model: None,
            root: root.into(),
            weight: 1.0,
            radius: 0.08,
            mass: 60.0,
            velocity: Vec3::ZERO,
            swing: 0.8,
            twist: 0.4,
            stiffness: 0.0,
            pinned: false,
            layers: 1 << 31,
            mask: !(1 << 31),
            bodies: Vec::new(),
        }
    }

    /// Its bodies, the root's first. Push them, or change their joints, as you would any others.
    pub fn bodies(&self) -> &[Entity] {
        &self.bodies
    }

    /// The joint of each of its bodies. None unless it has some, and all are whole.
    fn joints(&self, world: &World, owner: Entity, root: Entity) -> Option<Vec<Entity>> {
        let joint = |&body: &Entity| {
            let own = world.try_get::<RagdollBody>(body).filter(|it| it.ragdoll == Some(owner))?;
            own.joint.filter(|&joint| world.has::<Transform>(joint))
        };
        self.bodies.iter().map(joint).collect::<Option<Vec<_>>>().filter(|joints| joints.first() == Some(&root))
    }

    /// The shape of a joint's body, the way that it points, and the body's scale.
    fn bone(&self, rig: &Rig, model: &[Entity], joint: Entity) -> Option<(Collider, Vec3, Vec3)> {
        let (place, world) = (rig.place(joint), &*rig.world);
        let unturned = Mat3::from_quat(rotation_of(place).inverse()) * Mat3::from(place.matrix3);
        let scale = Vec3::new(unturned.x_axis.x, unturned.y_axis.y, unturned.z_axis.z);
        if let Some(drawn) = world.try_get::<MeshRenderer>(joint) {
            return Some((Collider::new(ColliderShape::Bounds).with_mesh(drawn.mesh), Vec3::Y, scale));
        }
        let below = Vec::from_iter(children(world, joint).iter().filter(|&&it| is_joint(world, it)));
        // A head, a hand or a foot has no joint to end at.
        if below.is_empty() {
            let Corners { min, max } = flesh(world, model, joint)?;
            let (size, centre) = (max - min, min.midpoint(max));
            let bone = (Collider::cuboid(size).with_offset(centre), (centre * scale).normalize_or(Vec3::Y), scale);
            return ((size * scale).abs().min_element() >= self.radius).then_some(bone);
        }
        let end = below.iter().map(|&&it| rig.position(it)).sum::<Vec3>() / below.len() as f32;
        let along = rotation_of(place).inverse() * (end - Vec3::from(place.translation));
        let (axis, length) = (along.try_normalize().filter(|_| along.length() >= self.radius)?, along.length());
        let capsule = Collider::capsule(self.radius, length + 2.0 * self.radius).with_offset(along / 2.0);
        Some((capsule.with_rotation(Quat::from_rotation_arc(Vec3::Y, axis)), axis, Vec3::ONE))
    }

    /// Makes the bodies where the joints are, and gives those.
    fn build(&mut self, rig: &mut Rig, root: Entity) -> Result<Vec<Entity>> {
        self.bodies.clear();
        let (mut inside, mut model) = (vec![root], vec![rig.model]);
        add_descendants(rig.world, &mut model);
        add_descendants(rig.world, &mut inside);
        let bones = inside.into_iter().filter_map(|joint| {
            let bone = is_joint(rig.world, joint).then(|| self.bone(rig, &model, joint)).flatten();
            Some((joint, bone.or_else(|| (joint == root).then(|| (Collider::ball(self.radius), Vec3::Y, Vec3::ONE)))?))
        });
        let bones = Vec::from_iter(bones.take(MOST_BODIES + 1));
        if bones.len() > MOST_BODIES {
            return Err(rig.no_chain(&format!("at most {MOST_BODIES} bones that are longer than its `radius`")));
        }
        let joints = Vec::from_iter(bones.iter().map(|it| it.0));
        rig.require(joints.iter().all(|&it| rig.place(it).is_finite()), "joints whose places are finite")?;

        let loose = RigidBody::dynamic().with_mass(self.mass / joints.len() as f32).with_velocity(self.velocity);
        for (joint, (collider, axis, scale)) in bones {
            let place = frame(rig, joint).with_scale(scale);
            let name = Name::new(format!("ragdoll-{}", rig.world.try_get::<Name>(joint).map_or("bone", |it| &it.0)));
            let kind = if joint == root && self.pinned { RigidBody::kinematic() } else { loose };
            let own = RagdollBody { ragdoll: Some(rig.owner), joint: Some(joint) };
            let collider = collider.with_layers(self.layers).with_mask(self.mask);
            let body = rig.world.spawn((name, place, kind.with_angular_damping(2.0), collider, own))?;
            if let Some(above) = holder(rig.world, &joints, joint) {
                let ball = Joint::new(JointKind::Ball, self.bodies[above]).with_axis(axis).with_swing(self.swing);
                rig.world.insert(body, ball.with_limits(-self.twist, self.twist))?;
            }
            self.bodies.push(body);
        }
        Ok(joints)
    }

    /// Has the bodies seek the pose that the joints have from their clips.
    fn drive(&self, rig: &mut Rig, joints: &[Entity]) -> Result<()> {
        if self.pinned {
            let place = frame(rig, joints[0]);
            oriel_physics::put(rig.world, self.bodies[0], place.position, Some(place.rotation));
        }
        for (&body, &joint) in self.bodies.iter().zip(joints) {
            let (Some(&old), Some(above)) = (rig.world.try_get::<Joint>(body), holder(rig.world, joints, joint)) else {
                continue;
            };
            let mut new = old.with_stiffness(self.stiffness).with_damping(self.stiffness / 10.0);
            let posed = frame(rig, joints[above]).rotation.inverse() * frame(rig, joint).rotation;
            // A write wakes the body, so rounding must not count as a new pose.
            if self.stiffness > 0.0 && !posed.abs_diff_eq(old.rest_rotation, 1e-4) {
                new.rest_rotation = posed;
            }
            if new != old {
                *rig.world.get_mut::<Joint>(body)? = new;
            }
        }
        Ok(())
    }
}

impl Stage for Ragdoll {
    const NAME: &'static str = "Ragdoll";

    fn subject(&self) -> (Option<Entity>, &str, f32) {
        (self.model, &self.root, self.weight)
    }

    fn rest(&mut self) {
        self.bodies.clear();
    }

    fn shape(&mut self, rig: &mut Rig, root: Entity, _: f32) -> Result<()> {
        let is_sized = [self.radius, self.mass].iter().all(|it| (1e-3..1e6).contains(it));
        rig.require(is_sized, "a `radius` and a `mass` from 0.001 to 1e6")?;
        rig.require([self.swing, self.twist].iter().all(|it| (0.0..=3.0).contains(it)), "angles from 0 to 3")?;
        let is_sound = are_amounts(&[self.stiffness]) && self.velocity.is_finite();
        rig.require(is_sound, "a finite `velocity`, and a `stiffness` of 0 or more")?;
        let joints = match self.joints(rig.world, rig.owner, root) {
            Some(joints) => joints,
            None => self.build(rig, root)?,
        };
        self.drive(rig, &joints)?;
        for (&body, &joint) in self.bodies.iter().zip(&joints).skip(self.pinned.into()) {
            let Transform { position, rotation, .. } = oriel_physics::place(rig.world, body);
            rig.move_to(joint, position)?;
            rig.turn_to(joint, rotation)?;
        }
        Ok(())
    }
}

/// Despawns the bodies that their ragdolls no longer list.
pub fn sweep(bodies: Query<(Entity, &RagdollBody)>, ragdolls: Query<&Ragdoll>, mut commands: Commands) {
    for (body, own) in bodies.iter() {
        if own.ragdoll.and_then(|it| ragdolls.find(it)).is_none_or(|ragdoll| !ragdoll.bodies.contains(&body)) {
            commands.despawn(body);
        }
    }
}

/// Not so a skin, which the joints move, nor the goal of a solver.
fn is_joint(world: &World, entity: Entity) -> bool {
    let is_other = world.has::<SkinnedMesh>(entity) || world.has::<TwoBoneIk>(entity) || world.has::<SplineIk>(entity);
    world.has::<Transform>(entity) && !is_other
}

/// The position among `joints` of the nearest one above this.
fn holder(world: &World, joints: &[Entity], joint: Entity) -> Option<usize> {
    lineage(world, joint).skip(1).find_map(|above| joints.iter().position(|&it| it == above))
}

fn frame(rig: &Rig, joint: Entity) -> Transform {
    let place = rig.place(joint);
    Transform::at(place.translation.into()).with_rotation(rotation_of(place))
}
