//! The asset that a preview is of, and which version of it is in the picture.
//!
//! Invariant: a version counts as shown only once a frame has completed with it loaded. Until then the last one does.

use oriel_app::App;
use oriel_assets::{Digest, Registry};
use oriel_core::{Error, Guid, Result, Value, json};
use oriel_ecs::{Entity, QueryState};
use oriel_scene::Assets;
use oriel_sprites::{Atlases, Sprite, SpriteAnimation};

use super::{Guest, GuestOperation};
use crate::{Kind, Parameter, arguments};

pub struct Subject {
    guid: Guid,
    /// The version that the last frame was to have.
    tried: Option<Digest>,
    pub shown: Option<Digest>,
}

arguments!(Named {
    /// Its path or GUID.
    asset: String = Parameter::positional("ASSET", Kind::Text).required(),
});

arguments!(Nothing {});

pub fn operations() -> [GuestOperation; 4] {
    [
        GuestOperation::new("subject", "Says which asset the pictures are of.", subject),
        GuestOperation::new("draft", "Puts the cooked bytes that follow, if any, in an asset's place.", draft),
        GuestOperation::new("pose", "Gives each sprite the frame that its clip is at, with no tick.", pose),
        GuestOperation::new("glance", "Gives the status, and what has been drawn.", glance),
    ]
}

fn registry(app: &App) -> Result<&Registry> {
    Ok(app.world()?.resource::<Assets>()?.known())
}

impl Subject {
    pub fn before_frame(&mut self, app: &mut App) -> Result<()> {
        let (latest, path) = (registry(app)?.version(self.guid), registry(app)?.path(self.guid));
        if std::mem::replace(&mut self.tried, latest) != latest {
            app.forget_complaint(&path);
        }
        Ok(())
    }

    pub fn after_frame(&mut self, app: &App) -> Result<()> {
        if self.refusal(app)?.is_none() {
            self.shown = self.tried.or(self.shown);
        }
        Ok(())
    }

    /// Why the version that was tried did not load.
    fn refusal<'a>(&self, app: &'a App) -> Result<Option<&'a Error>> {
        let registry = registry(app)?;
        Ok(registry.own_failure(self.guid).or(app.complaint(&registry.path(self.guid))))
    }
}

async fn subject(guest: &mut Guest, Named { asset }: Named) -> Result<Value> {
    guest.sight.subject =
        Some(Subject { guid: registry(&guest.frames.app)?.resolve(&asset)?, tried: None, shown: None });
    Ok(Value::Null)
}

async fn draft(guest: &mut Guest, Named { asset }: Named) -> Result<Value> {
    let bytes = Some(std::mem::take(&mut guest.bytes)).filter(|bytes| !bytes.is_empty());
    let registry = guest.frames.app.world_mut()?.resource_mut::<Assets>()?.registry();
    let guid = registry.resolve(&asset)?;
    registry.stand_in(guid, bytes)?;
    guest.edited(json!({})).await
}

async fn pose(guest: &mut Guest, _: Nothing) -> Result<Value> {
    guest.frames.app.settle().await?;
    let world = guest.world()?;
    let mut sprites = QueryState::<(Entity, &SpriteAnimation, &Sprite)>::new(world)?;
    let atlases = world.resource::<Atlases>()?;
    let frames = Vec::from_iter(sprites.read(world).into_iter().filter_map(|(entity, animation, sprite)| {
        Some((entity, atlases.get(sprite.atlas)?.clip(&animation.clip)?.frame_at(animation.time.into())))
    }));
    for (entity, frame) in frames {
        world.get_mut::<Sprite>(entity)?.frame = frame;
    }
    Ok(Value::Null)
}

async fn glance(guest: &mut Guest, _: Nothing) -> Result<Value> {
    let (mut reply, app) = (guest.status(), &guest.frames.app);
    (reply["size"], reply["frames"]) = (json!(app.viewport()), guest.frames.describe()["frames"]["completed"].take());
    if let Some(subject) = &guest.sight.subject {
        let registry = registry(app)?;
        (reply["version"], reply["latest"]) = (json!(subject.shown), json!(registry.version(subject.guid)));
        reply["problem"] = json!(subject.refusal(app)?.or(registry.problem(subject.guid)).map(|error| &error.code));
    }
    Ok(reply)
}
