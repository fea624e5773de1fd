//! What systems see of input.
//!
//! Invariant: it changes only between updates. Exactly one `Update` and exactly one fixed step see each press,
//! however many fixed steps a frame has.

use std::ops::Deref;

use bytemuck::{Pod, Zeroable};
use oriel_core::{
    Result,
    math::{UVec2, Vec2},
};
use oriel_ecs::{First, FixedUpdate, IntoSystem, Last, ResMut, Resource};
use oriel_plugin::Scope;

use crate::{InputEvent, Key, MAX_PLAYERS, key::KeySet};

type Words = [u32; size_of::<PlayerInput>() / 4];

/// Every player's input. It also acts as the first player's: `input.held(Key::KeyW)`.
#[derive(Resource, Clone, Default)]
pub struct Input {
    /// A `PlayerInput` each. Snapshots keep it; the hash leaves it out, as it is a cause of state and not state.
    #[field(derived)]
    players: Vec<Words>,
    /// The picture's size.
    #[field(unit = "px", derived)]
    viewport: UVec2,
}

/// One player's keyboard and mouse.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct PlayerInput {
    held: KeySet,
    pointer: Vec2,
    /// Since the last update, and since the last fixed step.
    edges: [Edges; 2],
    /// Which of those the running schedule sees.
    seen: u32,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
struct Edges {
    pressed: KeySet,
    released: KeySet,
    motion: Vec2,
    wheel: Vec2,
}

const UPDATE: u32 = 0;
const FIXED: u32 = 1;
const IDLE: &Words = &[0; _];

/// Adds [`Input`].
pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.resource(Input::default())?;
    scope.system(FixedUpdate, begin_step.named("oriel.beginStepInput").in_set(First))?;
    scope.system(FixedUpdate, end_step.named("oriel.endStepInput").in_set(Last))
}

fn begin_step(mut input: ResMut<Input>) {
    input.players_mut().iter_mut().for_each(|player| player.seen = FIXED);
}

fn end_step(mut input: ResMut<Input>) {
    for player in input.players_mut() {
        (player.edges[FIXED as usize], player.seen) = (Edges::default(), UPDATE);
    }
}

impl Input {
    /// The input of a player, counting from 0. One who has done nothing holds nothing.
    pub fn player(&self, player: u32) -> &PlayerInput {
        bytemuck::cast_ref(self.players.get(player as usize).unwrap_or(IDLE))
    }

    /// The picture's width and height in pixels, which the pointer is measured against.
    pub fn viewport(&self) -> UVec2 {
        self.viewport
    }

    /// Takes in what happened since the last update. Hosts call this, between updates.
    #[doc(hidden)]
    pub fn begin_update(&mut self, viewport: [u32; 2], events: &[(u32, InputEvent)]) {
        self.viewport = viewport.into();
        self.players_mut().iter_mut().for_each(|player| player.edges[UPDATE as usize] = Edges::default());
        for &(player, event) in events.iter().filter(|(player, _)| *player < MAX_PLAYERS) {
            self.players.resize(self.players.len().max(player as usize + 1), *IDLE);
            self.players_mut()[player as usize].apply(event);
        }
    }

    fn players_mut(&mut self) -> &mut [PlayerInput] {
        bytemuck::cast_slice_mut(&mut self.players)
    }
}

impl Deref for Input {
    type Target = PlayerInput;

    fn deref(&self) -> &PlayerInput {
        self.player(0)
    }
}

impl PlayerInput {
    /// Whether a key is down.
    pub fn held(&self, key: Key) -> bool {
        self.held.contains(key)
    }

    /// Every key that is down.
    pub fn held_keys(&self) -> impl Iterator<Item = Key> + use<> {
        self.held.iter()
    }

    /// Whether a key went down since this schedule last ran.
    pub fn pressed(&self, key: Key) -> bool {
        self.edges().pressed.contains(key)
    }

    /// Whether a key came up since this schedule last ran.
    pub fn released(&self, key: Key) -> bool {
        self.edges().released.contains(key)
    }

    /// -1 while only `negative` is down, 1 while only `positive` is, else 0.
    pub fn axis(&self, negative: Key, positive: Key) -> f32 {
        f32::from(self.held(positive)) - f32::from(self.held(negative))
    }

    /// Where the pointer is, in pixels from the picture's top left.
    pub fn pointer(&self) -> Vec2 {
        self.pointer
    }

    /// How far the mouse moved since this schedule last ran.
    pub fn motion(&self) -> Vec2 {
        self.edges().motion
    }

    /// How many notches the wheel turned since this schedule last ran; positive is right and down.
    pub fn wheel(&self) -> Vec2 {
        self.edges().wheel
    }

    fn edges(&self) -> &Edges {
        &self.edges[usize::from(self.seen == FIXED)]
    }

    fn apply(&mut self, event: InputEvent) {
        match event {
            InputEvent::Press(key) if !self.held(key) => {
                self.held.set(key, true);
                self.edges.iter_mut().for_each(|edges| edges.pressed.set(key, true));
            }
            InputEvent::Release(key) if self.held(key) => {
                self.held.set(key, false);
                self.edges.iter_mut().for_each(|edges| edges.released.set(key, true));
            }
            InputEvent::Press(_) | InputEvent::Release(_) => {}
            InputEvent::Pointer(pointer) => self.pointer = pointer,
            InputEvent::Motion(motion) => self.edges.iter_mut().for_each(|edges| edges.motion += motion),
            InputEvent::Wheel(notches) => self.edges.iter_mut().for_each(|edges| edges.wheel += notches),
            InputEvent::Blur => self.held.iter().for_each(|key| self.apply(InputEvent::Release(key))),
        }
    }
}
