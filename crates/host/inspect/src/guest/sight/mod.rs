//! Pictures of a followed game, and what is in them.
//!
//! Invariant: a picture shows the state as it is when asked for, with all of its assets, and time does not move.

mod bounds;
mod causes;
mod highlight;
mod interaction;
mod observer;
mod pick;
mod pixels;
mod steering;
mod subject;
mod views;
mod why;

use oriel_assets::Scene;
use oriel_core::{Code, Result, Value, codes, json};
use oriel_ecs::{Entity, World};
use oriel_frame::{
    Readback,
    channels::View,
    sight::{Layer, Samples},
};
use oriel_scene::{Assets, Occupant, SceneInstance, lineage};

use self::views::Look;
use super::{Guest, GuestOperation, names::Names};
use crate::{Kind, Parameter, arguments};

/// The most labels on a picture. The largest things get them.
const MOST_LABELS: usize = 32;

arguments!(Picture {
    /// Its width and height, if not the viewport's.
    size: Option<[u32; 2]> = Parameter::option("WxH", Kind::Size(u32::MAX)),
    /// What it shows in place of colour.
    view: Option<Look> = Parameter::option("VIEW", Kind::Choice(VIEWS)),
    /// Whether the reply says what is where.
    labels: bool = Parameter::flag(),
    /// Whether `pick` is to answer from it.
    keep: bool = Parameter::flag(),
    /// Whether the reply says where it was seen from.
    observer: bool = Parameter::flag(),
});

arguments!(Resize {
    /// The viewport's width and height.
    size: [u32; 2] = Parameter::option("WxH", Kind::Size(u32::MAX)).required(),
});

arguments!(Nothing {});

/// What a picture can show in place of colour.
pub const VIEWS: &[&str] = &["depth", "normals", "ids", "wireframe"];

/// What a guest remembers between pictures.
#[derive(Default)]
pub(super) struct Sight {
    kept: Option<Shown>,
    interactions: interaction::Interactions,
    subject: Option<subject::Subject>,
}

/// All that is needed to read a frame's `Shown` layer, however the game goes on.
struct Shown {
    tick: u64,
    /// Those of the screen, in drawing order.
    views: Vec<View>,
    occupants: Vec<Occupant>,
    others: oriel_core::SortedMap<u32, Occupant>,
    /// Each World's name and epoch.
    worlds: Vec<(String, u64)>,
}

pub fn operations() -> Vec<GuestOperation> {
    let own = [
        GuestOperation::new("picture", "Draws a frame, and gives its pixels.", picture),
        GuestOperation::new("resize", "Changes the viewport, and draws a frame of that size.", resize),
        GuestOperation::new("settle", "Waits for the assets that the Worlds want.", settle),
    ];
    let all = own.into_iter().chain([pick::operation(), why::operation(), highlight::operation()]);
    let observing = observer::operations().into_iter().chain(steering::operations()).chain(interaction::operations());
    all.chain(observing).chain(subject::operations()).collect()
}

impl Guest {
    /// Draws the present state and waits for the GPU. What a failed asset leaves out is reported, and not a failure.
    async fn draw(&mut self, size: Option<[u32; 2]>, layers: &[Layer], subject: Vec<Entity>) -> Result<Shown> {
        let frames = &mut self.frames;
        if !frames.launch.draw {
            let instead = "start the session without `--no-gpu`".into();
            return Err(codes::NotAvailable { feature: "picture without a GPU".into(), instead }.into());
        }
        frames.app.settle().await?;
        if let Some(subject) = &mut self.sight.subject {
            subject.before_frame(&mut frames.app)?;
        }
        let viewport = frames.app.viewport();
        frames.app.resize(size.unwrap_or(viewport));
        frames.app.survey(layers, &self.seen, subject);
        let drawn = frames.exact_frame().await.and_then(|()| frames.app.views());
        frames.app.resize(viewport);
        if layers.contains(&Layer::Shown) {
            self.sight.kept = None;
        }
        let app = &mut frames.app;
        if let (Some(subject), Ok(_)) = (&mut self.sight.subject, &drawn) {
            subject.after_frame(app)?;
        }
        let (views, worlds) = (drawn?, app.worlds_mut().map(|(name, it)| (name.into(), it.epoch())).collect());
        Ok(Shown {
            tick: app.tick(),
            views,
            occupants: if layers.is_empty() { Vec::new() } else { app.occupants() },
            others: if layers.is_empty() { Default::default() } else { app.other_occupants() },
            worlds,
        })
    }

    async fn layer(&mut self, layer: Layer) -> Result<Samples> {
        Samples::read(&self.frames.read_back(Readback::Layer(layer)).await?).ok_or(codes::NoPicture {}.into())
    }

    /// Calls `read` with the names of the World that an occupant was in, if that still has its entity.
    fn about<T>(&mut self, shown: &Shown, occupant: Occupant, read: impl FnOnce(&Names) -> T) -> Option<T> {
        let (name, epoch) = shown.worlds.get(occupant.world as usize)?;
        let seen = std::mem::replace(&mut self.seen, name.clone());
        let names = self.names().ok().filter(|it| it.world.epoch() == *epoch && it.world.contains(occupant.entity));
        let value = names.as_ref().map(read);
        self.seen = seen;
        value
    }

    /// The largest things in a layer, each with its name, box and count of pixels.
    fn labels(&mut self, shown: &Shown, samples: &Samples) -> Value {
        let mut wholes = std::collections::BTreeMap::<_, pixels::Patch>::new();
        for (slot, patch) in pixels::patches(samples) {
            let occupant = shown.occupant(slot);
            let whole = self.about(shown, occupant, |names| whole_of(names.world, occupant.entity));
            whole.into_iter().for_each(|entity| wholes.entry((occupant.world, entity)).or_default().join(patch));
        }
        let mut wholes = Vec::from_iter(wholes);
        wholes.sort_by_key(|(_, patch)| std::cmp::Reverse(patch.pixels));
        let labels = wholes.into_iter().take(MOST_LABELS).map(|((world, entity), patch)| {
            let name = self.about(shown, Occupant { world, entity, row: 0 }, |names| names.name(entity));
            json!({ "name": name, "box": patch.area(), "pixels": patch.pixels })
        });
        labels.collect()
    }
}

impl Shown {
    /// The view that a pixel of a layer is of.
    fn view_at(&self, samples: &Samples, at: usize) -> &View {
        self.views.get(usize::from(samples.views[at])).unwrap_or(&self.views[0])
    }

    fn occupant(&self, slot: u32) -> Occupant {
        self.occupants.get(slot as usize).or(self.others.get(&slot)).copied().unwrap_or_default()
    }
}

/// What a person would call a mesh: the model that it is a node of, or else itself.
fn whole_of(world: &World, entity: Entity) -> Entity {
    let holder = lineage(world, entity).skip(1).find_map(|it| Some((it, world.try_get::<SceneInstance>(it)?)));
    let is_model = |scene: oriel_core::Handle<Scene>| {
        let row = world.resource::<Assets>().ok().and_then(|assets| assets.known().catalog().get(scene.guid()));
        row.is_some_and(|row| row.facts.contains_key("triangles"))
    };
    let is_node = |instance: &SceneInstance| lineage(world, entity).any(|it| instance.roots().contains(&it));
    holder.filter(|(_, it)| is_model(it.scene) && is_node(it)).map_or(entity, |(holder, _)| holder)
}

async fn settle(guest: &mut Guest, _: Nothing) -> Result<Value> {
    guest.frames.app.settle().await.map(|()| Value::Null)
}

async fn resize(guest: &mut Guest, Resize { size }: Resize) -> Result<Value> {
    guest.frames.app.resize(size);
    if guest.frames.launch.draw {
        match guest.draw(None, &[], Vec::new()).await {
            Err(error) if error.code != Code::NoCamera => return Err(error),
            _ => {}
        }
    }
    Ok(json!({ "size": size, "frames": guest.frames.describe()["frames"]["completed"] }))
}

async fn picture(guest: &mut Guest, Picture { size, view, labels, keep, observer }: Picture) -> Result<Value> {
    let layers: &[_] = match view {
        Some(Look::Wireframe) => &[Layer::Shown, Layer::Wires],
        None if !(labels || keep) => &[],
        _ => &[Layer::Shown],
    };
    let shown = guest.draw(size, layers, Vec::new()).await?;
    let mut reply = json!({ "tick": shown.tick });
    if let Some(subject) = &guest.sight.subject {
        reply["version"] = json!(subject.shown);
    }
    if observer {
        reply["observer"] = guest.standing();
    }
    if view.is_some() || labels {
        let samples = guest.layer(Layer::Shown).await?;
        if labels {
            reply["labels"] = guest.labels(&shown, &samples);
        }
        if let Some(look) = view {
            let wires = if look == Look::Wireframe { guest.layer(Layer::Wires).await?.pixels } else { Vec::new() };
            guest.bytes = views::paint(look, &shown, &samples, &wires, &mut reply);
        }
    }
    if view.is_none() {
        guest.bytes = guest.frames.read_back(Readback::Picture).await?;
    }
    if !layers.is_empty() {
        guest.sight.kept = Some(shown);
    }
    Ok(reply)
}

/// A length to five figures, which is all that a picture can tell.
fn rounded(number: f32) -> Value {
    format!("{:.4e}", number + 0.0).parse::<f64>().ok().into()
}
