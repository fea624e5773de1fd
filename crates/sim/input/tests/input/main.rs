//! Input, from events to what systems see.

mod bindings;
mod devices;
mod screen;

use oriel_core::{Value, json};
use oriel_ecs::{FixedUpdate, Res, ResMut, Resource, Update, World};
use oriel_input::{Bindings, Input, InputEvent, ScriptedInput};
use oriel_plugin::{Plugins, Scope};

struct Game {
    world: World,
}

/// What `Update` and the fixed steps have summed.
#[derive(Default)]
struct Seen([f32; 2]);

impl Resource for Seen {}

fn bindings() -> Bindings {
    let actions = json!({ "jump": ["Space", "PadSouth"], "fire": "PadRightTrigger", "up": "KeyI" });
    let axes = json!({
        "move": ["WASD", "LeftStick"],
        "look": ["RightStick", { "from": "Motion", "scale": [0.5, -0.25] }],
        "zoom": [["KeyQ", "KeyE"], "LeftStickY"],
    });
    Bindings::from_json(&json!({ "actions": actions, "axes": axes })).unwrap()
}

impl Game {
    fn new() -> Self {
        let mut world = World::new(0);
        let plugin = |scope: &mut Scope| oriel_input::plugin(scope, bindings()).and(oriel_input::touch_controls(scope));
        Plugins::new().start(&mut world, plugin).unwrap();
        Self { world }
    }

    /// One whose schedules each add what `read` gives to their sum.
    fn summing(read: fn(&Input, f32) -> f32) -> Self {
        let mut game = Self::new();
        game.world.insert_resource(Seen::default());
        let update = move |input: Res<Input>, time: Res<oriel_ecs::Time>, mut seen: ResMut<Seen>| {
            seen.0[0] += read(&input, time.delta);
        };
        let fixed = move |input: Res<Input>, time: Res<oriel_ecs::FixedTime>, mut seen: ResMut<Seen>| {
            seen.0[1] += read(&input, time.delta);
        };
        game.world.add_system(Update, update).unwrap();
        game.world.add_system(FixedUpdate, fixed).unwrap();
        game
    }

    fn seen(&self) -> [f32; 2] {
        self.world.resource::<Seen>().unwrap().0
    }

    fn input(&mut self) -> &mut Input {
        self.world.resource_mut().unwrap()
    }

    fn update(&mut self, seconds: f64, events: &[InputEvent]) -> &mut Input {
        let events: Vec<_> = events.iter().map(|event| (0, event.clone())).collect();
        self.input().begin_update([1000, 500], &events);
        self.world.update(seconds).unwrap();
        self.input()
    }

    /// Runs a frame with an item of an input file.
    fn play(&mut self, mut item: Value) -> &mut Input {
        item["tick"] = 0.into();
        let events = ScriptedInput::from_json(&item, &bindings()).unwrap();
        self.update(0.02, &events.into_iter().map(|it| it.event).collect::<Vec<_>>())
    }
}
