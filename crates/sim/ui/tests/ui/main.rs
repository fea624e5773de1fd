//! The UI in a World with no App: layout, text, input and frames.

mod frames;
mod input;
mod layout;
mod text;

use oriel_assets::{Catalog, Font};
use oriel_core::{Code, Error, Handle, Value, json, math::Vec2};
use oriel_ecs::{ChildOf, Entity, EventReader, ResMut, Resource, Update, World};
use oriel_input::{Bindings, Input, InputEvent, Key};
use oriel_plugin::{Plugins, Scope};
use oriel_scene::{Assets, Hierarchy, Name};
use oriel_ui::{UiEvent, inspect};

#[derive(Default)]
struct Heard(Vec<UiEvent>);

impl Resource for Heard {}

struct Rig {
    world: World,
    pixels: [u32; 2],
    _plugins: Plugins,
}

impl Rig {
    /// A picture of 1280 by 720, in which a unit is a pixel. Entities are written as in a scene file.
    fn new(entities: Value) -> Self {
        let (mut world, mut plugins) = (World::new(1), Plugins::new());
        let engine = |scope: &mut Scope| {
            oriel_input::plugin(scope, Bindings::default())?;
            oriel_scene::plugin(scope, Catalog::default())?;
            add_font(scope.world(), Font::BUILTIN, damascene_fonts_inter::INTER_VARIABLE);
            oriel_ui::plugin(scope)?;
            oriel_input::touch_controls(scope)?;
            scope.resource(Heard::default())?;
            scope.system(Update, |events: EventReader<UiEvent>, mut heard: ResMut<Heard>| {
                heard.0.extend_from_slice(&events)
            })
        };
        plugins.start(&mut world, engine).unwrap();
        let mut rig = Self { world, pixels: [1280, 720], _plugins: plugins };
        rig.spawn(entities);
        rig
    }

    fn spawn(&mut self, entities: Value) {
        for (name, components) in entities.as_object().unwrap() {
            let entity = self.world.spawn(Name::new(name)).unwrap();
            for (component, fields) in components.as_object().unwrap() {
                match fields.as_str() {
                    Some(parent) => self.world.insert(entity, ChildOf(self.find(parent))).unwrap(),
                    None => {
                        let id = self.world.component_id(component).unwrap();
                        self.world.insert_fields(entity, [(id, fields.as_object().unwrap())], &mut ()).unwrap();
                    }
                }
            }
        }
        self.tick([]);
    }

    fn tick(&mut self, events: impl IntoIterator<Item = InputEvent>) {
        Assets::announce(&mut self.world, false).unwrap();
        let events: Vec<_> = events.into_iter().map(|event| (0, event)).collect();
        self.world.resource_mut::<Input>().unwrap().begin_update(self.pixels, &events);
        self.world.step().unwrap();
    }

    fn tap(&mut self, key: Key) {
        self.tick([InputEvent::Press(key), InputEvent::Release(key)]);
    }

    fn click(&mut self, name: &str) -> Result<(), Error> {
        let entity = self.find(name);
        inspect::click(&mut self.world, self.pixels.into(), entity, None).map(|events| self.tick(events))
    }

    fn find(&self, name: &str) -> Entity {
        self.world.find(name).unwrap()
    }

    fn get(&self, name: &str, component: &str, field: &str) -> Value {
        self.world.get_field(self.find(name), component, field).unwrap()
    }

    fn set(&mut self, name: &str, component: &str, field: &str, value: Value) {
        self.world.set_field(self.find(name), component, field, &value).unwrap();
        self.tick([]);
    }

    fn items(&mut self) -> Vec<Value> {
        inspect::tree(&mut self.world, self.pixels.into(), (None, 0), |items| items.map(|item| item.1).collect())
            .unwrap()
    }

    /// What `ui tree` says of an element. Null if it is not shown.
    fn item(&mut self, name: &str) -> Value {
        let path = self.world.path(self.find(name));
        self.items().into_iter().find(|item| item["name"] == *path).unwrap_or_default()
    }

    fn rect(&mut self, name: &str) -> [f32; 4] {
        let item = self.item(name);
        [0, 1, 2, 3].map(|at| item["box"][at].as_f64().unwrap_or_else(|| panic!("{name} is not shown")) as f32)
    }

    fn middle(&mut self, name: &str) -> Vec2 {
        let [x, y, width, height] = self.rect(name);
        Vec2::new(x + width / 2.0, y + height / 2.0)
    }

    fn focus(&mut self) -> Value {
        self.items().into_iter().find(|item| item["focused"] == true).map_or(json!(null), |item| item["name"].clone())
    }

    /// The events since the last call, each as its kind and its name.
    fn heard(&mut self) -> Vec<String> {
        let heard = &mut self.world.resource_mut::<Heard>().unwrap().0;
        heard.drain(..).map(|event| format!("{:?} {}", event.kind, event.name)).collect()
    }

    fn input(&self) -> &Input {
        self.world.resource().unwrap()
    }

    fn errors(&mut self) -> Vec<(Code, Value)> {
        let errors = self.world.take_errors().into_iter();
        errors.map(|error| (error.code.clone(), error.detail.get("entity").cloned().unwrap_or_default())).collect()
    }
}

fn add_font(world: &mut World, name: &str, bytes: &[u8]) -> Handle<Font> {
    let mut font = Font::default();
    font.data = bytes.into();
    world.resource_mut::<Assets>().unwrap().add(name, &font).unwrap()
}
