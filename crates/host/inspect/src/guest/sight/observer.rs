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
    bounds::{Outlines, around, corners, places, subtree, without_mesh},
    interaction,
};
use crate::{Kind, Parameter, arguments};

/// From the subject towards an observer that was told no side: in front, to the right and above.
const THREE_QUARTERS: Vec3 = vec3(0.55, 0.52, 1.0);
/// How much of the picture's width or height the subject's box fills.
const FILL: f32 = 0.88;
const FOV_DEGREES: f32 = 45.0;

arguments!(Focus {
    /// A path, a unique end of one, or an id. Without one, the whole World.
    name: Option<String> = Parameter::positional("NAME", Kind::Text),
    /// The direction from it to the observer; by default in front, to the right and above.
    from: Option<Vec3> = Parameter::option("X,Y,Z", Kind::Point),
    /// Of ten or more entities, leaves out those that reach far beyond most.
    most: bool = Parameter::flag(),
    /// Fails unless this interaction is under way.
    interaction: Option<u64> = interaction::parameter(),
});

arguments!(Set {
    /// Where it is.
    eye: Option<Vec3> = Parameter::option("X,Y,Z", Kind::Point),
    /// What it looks at.
    look_at: Option<Vec3> = Parameter::option("X,Y,Z", Kind::Point),
    /// Its full vertical angle, in degrees.
    fov: Option<f32> = Parameter::option("DEG", Kind::Number(0.001, 179.0)),
    /// Makes it orthographic, seeing this many metres from top to bottom. `--fov` undoes that.
    height: Option<f32> = Parameter::option("M", Kind::Number(1e-6, 1e9)),
    /// Its exposure, in place of the game's.
    ev100: Option<f32> = Parameter::option("EV", Kind::Number(-30.0, 30.0)),
    /// Whether its pictures have the game's UI, as they do at first.
    ui: Option<String> = Parameter::option("UI", Kind::Choice(&["shown", "hidden"])),
    /// Fails unless this interaction is under way.
    interaction: Option<u64> = interaction::parameter(),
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
            "The reply has `active`, and the `eye`, `lookAt` and `fov` of the observer, or else of the game's camera. \
             Where they apply it has `height`, `ev100`, `ui`, and the `interaction` that is under way.",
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
            let height = if let Lens::Orthographic(height) = view.lens { Some(height) } else { None };
            let target = view.position + view.rotation * Vec3::NEG_Z;
            Some(Observer { eye: view.position, target, fov_degrees, height, ev100: None, hides_ui: false })
        })
    }

    /// What a move of the observer changes.
    pub(super) fn starting_point(&mut self) -> Observer {
        let (eye, target) = (THREE_QUARTERS * 5.0, Vec3::ZERO);
        self.standpoint().unwrap_or(Observer {
            eye,
            target,
            fov_degrees: FOV_DEGREES,
            height: None,
            ev100: None,
            hides_ui: false,
        })
    }

    /// Places the observer, for as long as whoever is asking stays.
    pub(super) fn observe(&mut self, observer: Observer, interaction: Option<u64>) -> Result<Value> {
        let Observer { eye, target, .. } = observer;
        if !(1e-9..1e12).contains(&eye.distance(target)) {
            let (wanted, found) =
                ("an eye apart from what it looks at, by under 1e12 m".into(), format!("{eye} and {target}"));
            return Err(codes::InvalidValue { field: "observer".into(), wanted, found }.into());
        }
        self.place_observer(Some(observer), interaction)?;
        Ok(self.standing())
    }

    pub(super) fn standing(&mut self) -> Value {
        let mut reply = json!({ "active": self.frames.app.observer().is_some() });
        if let Some(Observer { eye, target, fov_degrees, height, ev100, hides_ui }) = self.standpoint() {
            (reply["eye"], reply["lookAt"], reply["fov"]) = (point(eye), point(target), super::rounded(fov_degrees));
            height.into_iter().for_each(|height| reply["height"] = float_value(height));
            ev100.into_iter().for_each(|ev100| reply["ev100"] = float_value(ev100));
            if hides_ui {
                reply["ui"] = "hidden".into();
            }
        }
        self.sight.interactions.under_way().into_iter().for_each(|(number, _)| reply["interaction"] = number.into());
        reply
    }
}

fn point(point: Vec3) -> Value {
    point.to_array().map(float_value).into_iter().collect()
}

async fn focus(guest: &mut Guest, Focus { name, from, most, interaction }: Focus) -> Result<Value> {
    guest.frames.app.settle().await?;
    let ([width, height], fov) = (guest.frames.app.viewport(), guest.frames.app.observer().map(|it| it.fov_degrees));
    let (now, names) = (guest.starting_point(), guest.names()?);
    let entity = name.map(|name| names.find(&name)).transpose()?;
    if names.world.poison().is_none() {
        oriel_scene::propagate(names.world)?;
    }
    let points = extent(names.world, entity, most);
    let bounds = around(points.iter().copied()).unwrap_or_default();
    let (target, fov_degrees) = (bounds.min.midpoint(bounds.max), fov.unwrap_or(FOV_DEGREES));
    let back = from.unwrap_or(if now.height.is_some() { Vec3::Z } else { THREE_QUARTERS }).normalize_or_zero();
    let facing = Transform::at(back).looking_at(Vec3::ZERO);
    let tall = tan(fov_degrees.to_radians() / 2.0) * FILL;
    let wide = tall * width as f32 / height.max(1) as f32;
    let needs = |offset: Vec3| {
        offset.dot(back) + (offset.dot(facing.right()).abs() / wide).max(offset.dot(facing.up()).abs() / tall)
    };
    let distance = points.iter().map(|&point| needs(point - target)).fold(0.0, f32::max);
    // Something long, seen end on, must still start beyond the near plane.
    let distance = distance.max(points.iter().map(|&point| (point - target).dot(back) * 1.05).fold(0.0, f32::max));
    let height = now.height.map(|_| 2.0 * distance * tall / FILL);
    let observer = Observer { eye: target + back * distance, target, fov_degrees, height, ..now };
    let mut reply = guest.observe(observer, interaction)?;
    reply["bounds"] = json!({ "min": point(bounds.min), "max": point(bounds.max) });
    Ok(reply)
}

/// The corners of what a subtree draws, or of all. One that draws nothing, or has no size, is taken as a metre across.
fn extent(world: &World, root: Option<Entity>, only_most: bool) -> Vec<Vec3> {
    let mut outlines = Outlines::default();
    let members = root.map_or_else(|| world.entities().collect(), |root| subtree(world, root));
    let boxed = |entity| Some((entity, outlines.of(world, entity).or_else(|| without_mesh(world, entity))?));
    let boxes = members.into_iter().filter_map(boxed);
    let placed = |(entity, bounds)| {
        let all = places(world, entity).into_iter().flat_map(|it| corners(bounds, it));
        Vec::from_iter(all.filter(|point| point.is_finite()))
    };
    let mut things = Vec::from_iter(boxes.map(placed).filter(|points| !points.is_empty()));
    if only_most && things.len() >= 10 {
        drop_outliers(&mut things);
    }
    let points = things.concat();
    if points.iter().any(|point| *point != points[0]) {
        return points;
    }
    let centre =
        root.and_then(|root| world.try_get::<GlobalTransform>(root)).map_or(Vec3::ZERO, GlobalTransform::position);
    Vec3::AXES.iter().flat_map(|&axis| [centre - axis / 2.0, centre + axis / 2.0]).collect()
}

/// Leaves out the things that reach far beyond most, so that clouds or a sea do not make a speck of the rest.
fn drop_outliers(things: &mut Vec<Vec<Vec3>>) {
    let median = |of: &dyn Fn(&Vec<Vec3>) -> f32| {
        *Vec::from_iter(things.iter().map(of)).select_nth_unstable_by(things.len() / 2, f32::total_cmp).1
    };
    let middle = Vec3::from([0, 1, 2].map(|axis| median(&|it| it.iter().sum::<Vec3>()[axis] / it.len() as f32)));
    let reach = |it: &Vec<Vec3>| it.iter().map(|corner| corner.distance(middle)).fold(0.0, f32::max);
    // An even row of things reaches twice as far as its median.
    let most = median(&reach) * 2.2;
    things.retain(|it| reach(it) <= most);
}

async fn set(guest: &mut Guest, Set { eye, look_at, fov, height, ev100, ui, interaction }: Set) -> Result<Value> {
    let now = guest.starting_point();
    let observer = Observer {
        eye: eye.unwrap_or(now.eye),
        target: look_at.unwrap_or(now.target),
        fov_degrees: fov.unwrap_or(now.fov_degrees),
        height: height.or(now.height.filter(|_| fov.is_none())),
        ev100: ev100.or(now.ev100),
        hides_ui: ui.map_or(now.hides_ui, |ui| ui == "hidden"),
    };
    guest.observe(observer, interaction)
}

async fn get(guest: &mut Guest, _: Nothing) -> Result<Value> {
    Ok(guest.standing())
}

async fn release(guest: &mut Guest, _: Nothing) -> Result<Value> {
    guest.place_observer(None, None)?;
    Ok(guest.standing())
}
