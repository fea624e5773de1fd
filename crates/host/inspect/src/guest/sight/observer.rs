//! The observer: a camera for looking at a game.
//!
//! Invariant: it is in no World. It never writes the game's camera, and no system or hash can tell that it is there.

use oriel_core::{
    Result, Value, codes, json,
    math::{Vec3, tan, vec3},
    schema::float_value,
};
use oriel_ecs::{Entity, World};
use oriel_frame::channels::Lens;
use oriel_scene::{GlobalTransform, Observer, Transform};

use super::{
    Guest, GuestOperation,
    bounds::{Outlines, around, corners, places, subtree},
};
use crate::{Kind, Parameter, arguments};

/// From the subject towards an observer that was told no side: in front, to the right and above.
const THREE_QUARTERS: Vec3 = vec3(0.55, 0.52, 1.0);
/// How much of the picture's width or height the subject's box fills.
const FILL: f32 = 0.88;
const FOV_DEGREES: f32 = 45.0;

arguments!(Focus {
    /// A path, a unique end of one, or an id.
    name: String = Parameter::positional("NAME", Kind::Text).required(),
    /// The direction from it to the observer; by default in front, to the right and above.
    from: Option<Vec3> = Parameter::option("X,Y,Z", Kind::Point),
});

arguments!(Set {
    /// Where it is.
    eye: Option<Vec3> = Parameter::option("X,Y,Z", Kind::Point),
    /// What it looks at.
    look_at: Option<Vec3> = Parameter::option("X,Y,Z", Kind::Point),
    /// Its full vertical angle, in degrees.
    fov: Option<f32> = Parameter::option("DEG", Kind::Number(0.001, 179.0)),
});

arguments!(Nothing {});

pub fn operations() -> [GuestOperation; 4] {
    const REPLY: &str = "The reply is that of `observer get`.";
    [
        GuestOperation::new(
            "observer focus",
            "Looks at an entity and its descendants, in place of the game's camera.",
            focus,
        )
        .offered(
            "Pictures, `pick` and `why` use the observer until it is released. It changes no hash. The reply is \
                 that of `observer get`, with the subject's `bounds`.",
            "oriel observer focus player --from=0,1,0",
        ),
        GuestOperation::new("observer set", "Places the observer. What is left out stays as the picture has it.", set)
            .offered(REPLY, "oriel observer set --eye=0,20,20 --look-at=0,0,0"),
        GuestOperation::new("observer get", "Says where the picture is seen from.", get).offered(
            "The reply has `active`, and the `eye`, `lookAt` and `fov` of the observer, or else of the game's camera.",
            "oriel observer get",
        ),
        GuestOperation::new("observer release", "Gives the picture back to the game's camera.", release)
            .offered(REPLY, "oriel observer release"),
    ]
}

impl Guest {
    /// The observer, or else one in the place of the game's camera, if that has one.
    fn standpoint(&mut self) -> Option<Observer> {
        let app = &mut self.frames.app;
        (*app.observer()).or_else(|| {
            let view = app.view().ok()?;
            let fov_degrees = if let Lens::Perspective(angle) = view.lens { angle.to_degrees() } else { FOV_DEGREES };
            Some(Observer { eye: view.position, target: view.position + view.rotation * Vec3::NEG_Z, fov_degrees })
        })
    }

    /// Places the observer, for as long as whoever is asking stays.
    fn observe(&mut self, observer: Observer) -> Result<Value> {
        let Observer { eye, target, .. } = observer;
        if !(1e-9..1e12).contains(&eye.distance(target)) {
            let (wanted, found) =
                ("an eye apart from what it looks at, by under 1e12 m".into(), format!("{eye} and {target}"));
            return Err(codes::InvalidValue { field: "observer".into(), wanted, found }.into());
        }
        *self.frames.app.observer() = Some(observer);
        self.on_release("observer", |guest| {
            *guest.frames.app.observer() = None;
            Ok(())
        });
        Ok(self.standing())
    }

    fn standing(&mut self) -> Value {
        let mut reply = json!({ "active": self.frames.app.observer().is_some() });
        if let Some(Observer { eye, target, fov_degrees }) = self.standpoint() {
            (reply["eye"], reply["lookAt"], reply["fov"]) = (point(eye), point(target), super::rounded(fov_degrees));
        }
        reply
    }
}

fn point(point: Vec3) -> Value {
    point.to_array().map(float_value).into_iter().collect()
}

async fn focus(guest: &mut Guest, Focus { name, from }: Focus) -> Result<Value> {
    guest.frames.app.settle().await?;
    let ([width, height], fov) = (guest.frames.app.viewport(), guest.frames.app.observer().map(|it| it.fov_degrees));
    let names = guest.names()?;
    let entity = names.find(&name)?;
    if names.world.poison().is_none() {
        oriel_scene::propagate(names.world)?;
    }
    let points = extent(names.world, entity);
    let bounds = around(points.iter().copied()).unwrap_or_default();
    let (target, fov_degrees) = (bounds.min.midpoint(bounds.max), fov.unwrap_or(FOV_DEGREES));
    let back = from.unwrap_or(THREE_QUARTERS).normalize_or_zero();
    let facing = Transform::at(back).looking_at(Vec3::ZERO);
    let tall = tan(fov_degrees.to_radians() / 2.0) * FILL;
    let wide = tall * width as f32 / height.max(1) as f32;
    let needs = |offset: Vec3| {
        offset.dot(back) + (offset.dot(facing.right()).abs() / wide).max(offset.dot(facing.up()).abs() / tall)
    };
    let distance = points.iter().map(|&point| needs(point - target)).fold(0.0, f32::max);
    // Something long, seen end on, must still start beyond the near plane.
    let distance = distance.max(points.iter().map(|&point| (point - target).dot(back) * 1.05).fold(0.0, f32::max));
    let mut reply = guest.observe(Observer { eye: target + back * distance, target, fov_degrees })?;
    reply["bounds"] = json!({ "min": point(bounds.min), "max": point(bounds.max) });
    Ok(reply)
}

/// The corners of a subtree's meshes. One that has none, or has no size, is taken as a metre across.
fn extent(world: &World, root: Entity) -> Vec<Vec3> {
    let mut outlines = Outlines::default();
    let boxes = subtree(world, root).into_iter().filter_map(|entity| Some((entity, outlines.of(world, entity)?)));
    let all =
        boxes.flat_map(|(entity, bounds)| places(world, entity).into_iter().flat_map(move |it| corners(bounds, it)));
    let points: Vec<_> = all.filter(|point| point.is_finite()).collect();
    if points.iter().any(|point| *point != points[0]) {
        return points;
    }
    let centre = world.try_get::<GlobalTransform>(root).map_or(Vec3::ZERO, GlobalTransform::position);
    Vec3::AXES.iter().flat_map(|&axis| [centre - axis / 2.0, centre + axis / 2.0]).collect()
}

async fn set(guest: &mut Guest, Set { eye, look_at, fov }: Set) -> Result<Value> {
    let now = guest.standpoint().unwrap_or(Observer {
        eye: THREE_QUARTERS * 5.0,
        target: Vec3::ZERO,
        fov_degrees: FOV_DEGREES,
    });
    guest.observe(Observer {
        eye: eye.unwrap_or(now.eye),
        target: look_at.unwrap_or(now.target),
        fov_degrees: fov.unwrap_or(now.fov_degrees),
    })
}

async fn get(guest: &mut Guest, _: Nothing) -> Result<Value> {
    Ok(guest.standing())
}

async fn release(guest: &mut Guest, _: Nothing) -> Result<Value> {
    *guest.frames.app.observer() = None;
    Ok(guest.standing())
}
