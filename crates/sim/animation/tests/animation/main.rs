//! Clips, graphs and pose stages in a bare World. Real models are in the `cli` tests.

mod clips;
mod graphs;
mod ragdolls;
mod skins;
mod stages;

use oriel_animation::{AnimationEvent, AnimationEventKind};
use oriel_assets::{AnimationClip, Catalog, Channel, Interpolation, Joint, Property, Skeleton};
use oriel_core::{
    Code, Handle,
    math::{Quat, Vec3},
};
use oriel_ecs::{ChildOf, Entity, EventReader, FixedTime, IntoSystem, Last, ResMut, Resource, Update, World};
use oriel_plugin::{Plugins, Scope};
use oriel_scene::{Assets, GlobalTransform, Hierarchy, Name, Transform};

/// One above another, a metre apart.
const JOINTS: [&str; 4] = ["hip", "knee", "ankle", "toe"];

#[derive(Default)]
struct Heard(Vec<(AnimationEventKind, String)>);

impl Resource for Heard {}

/// A World whose steps last a tenth of a second, with one model in it.
struct Bench {
    world: World,
    hero: Entity,
    skeleton: Handle<Skeleton>,
    _plugins: Plugins,
}

impl Bench {
    fn new() -> Self {
        let (mut world, mut plugins) = (World::new(0), Plugins::new());
        world.insert_resource(FixedTime::new(0.1));
        let listen = |events: EventReader<AnimationEvent>, mut heard: ResMut<Heard>| {
            heard.0.extend(events.iter().map(|event| (event.kind, event.name.clone())));
        };
        let game = move |scope: &mut Scope| {
            oriel_scene::plugin(scope, Catalog::default())?;
            oriel_animation::plugin(scope)?;
            oriel_physics::plugin(scope)?;
            oriel_animation::pose_plugin(scope)?;
            scope.resource(Heard::default())?;
            scope.system(Update, listen.in_set(Last))
        };
        plugins.start(&mut world, game).unwrap();
        let mut skeleton = Skeleton::default();
        for (at, name) in (0u32..).zip(JOINTS) {
            let mut joint = Joint::default();
            (joint.name, joint.parent, joint.scale) = (name.into(), at.checked_sub(1), Vec3::ONE);
            joint.position = Vec3::Y * at.min(1) as f32;
            skeleton.joints.push(joint);
        }
        let skeleton = world.resource_mut::<Assets>().unwrap().add("skeleton", &skeleton).unwrap();
        let mut bench = Self { world, hero: Entity::NONE, skeleton, _plugins: plugins };
        bench.hero = bench.model("hero");
        bench
    }

    fn model(&mut self, name: &str) -> Entity {
        let holder = self.world.spawn((Name::new(name), Transform::default())).unwrap();
        (0..).zip(JOINTS).fold(holder, |parent, (at, name)| {
            self.world.spawn((Name::new(name), Transform::at(Vec3::Y * at.min(1) as f32), ChildOf(parent))).unwrap()
        });
        holder
    }

    fn assets(&mut self) -> &mut Assets {
        self.world.resource_mut().unwrap()
    }

    fn keys(&self, channels: impl IntoIterator<Item = Channel>) -> AnimationClip {
        let mut clip = AnimationClip::default();
        (clip.skeleton, clip.channels) = (self.skeleton, channels.into_iter().collect());
        clip.duration = clip.channels.iter().flat_map(|it| it.times.iter().copied()).fold(0.0, f32::max);
        clip
    }

    fn clip(&mut self, name: &str, channels: impl IntoIterator<Item = Channel>) -> Handle<AnimationClip> {
        let clip = self.keys(channels);
        self.assets().add(name, &clip).unwrap()
    }

    /// What an App does between updates.
    fn settle(&mut self) {
        Assets::announce(&mut self.world, false).unwrap();
        oriel_animation::load_named(&mut self.world).unwrap();
    }

    fn step(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.settle();
            self.world.step().unwrap();
        }
    }

    fn joint(&self, name: &str) -> Entity {
        self.world
            .find(&format!("hero/{}", JOINTS[..=JOINTS.iter().position(|it| *it == name).unwrap()].join("/")))
            .unwrap()
    }

    fn local(&self, name: &str) -> Transform {
        *self.world.get(self.joint(name)).unwrap()
    }

    fn global(&self, name: &str) -> GlobalTransform {
        *self.world.get(self.joint(name)).unwrap()
    }

    fn own<T: oriel_ecs::Component>(&mut self) -> &mut T {
        self.world.get_mut(self.hero).unwrap()
    }

    fn give(&mut self, bundle: impl oriel_ecs::Bundle) {
        self.world.insert(self.hero, bundle).unwrap();
    }

    fn heard(&mut self, kind: AnimationEventKind) -> Vec<String> {
        self.world.resource_mut::<Heard>().unwrap().0.extract_if(.., |it| it.0 == kind).map(|it| it.1).collect()
    }

    /// Steps a few times, and holds that this reports one error, which names the entity.
    #[track_caller]
    fn fails(&mut self, code: Code, entity: &str) -> oriel_core::Error {
        self.step(3);
        let mut errors = self.world.take_errors();
        assert_eq!(errors.len(), 1, "{errors:?}");
        assert_eq!((&errors[0].code, errors[0].detail["entity"].as_str()), (&code, Some(entity)), "{errors:?}");
        errors.remove(0)
    }
}

fn channel(joint: u32, property: Property, times: &[f32], values: &[f32]) -> Channel {
    let mut channel = Channel::default();
    (channel.joint, channel.property, channel.times, channel.values) = (joint, property, times.into(), values.into());
    channel
}

/// Takes a joint along X, over some seconds.
fn slide(joint: u32, from: f32, to: f32, seconds: f32) -> Channel {
    channel(joint, Property::Position, &[0.0, seconds], &[from, 0.0, 0.0, to, 0.0, 0.0])
}

fn turn(joint: u32, to: Quat) -> Channel {
    channel(joint, Property::Rotation, &[0.0, 1.0], [Quat::IDENTITY.to_array(), to.to_array()].as_flattened())
}

fn with(interpolation: Interpolation, mut channel: Channel) -> Channel {
    channel.interpolation = interpolation;
    channel
}

#[track_caller]
fn near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
}

#[track_caller]
fn at(found: Vec3, expected: [f32; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 2e-3), "{found} is not {expected:?}");
}
