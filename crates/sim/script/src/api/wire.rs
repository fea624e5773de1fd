//! The types that a function can take and give.

use oriel_core::{
    Color, Guid, Result, Value, codes, json,
    math::{Quat, Vec2, Vec3},
};
use oriel_ecs::{ComponentId, Entity};
use oriel_input::Key;
use serde::de::DeserializeOwned;

use super::{Shape, camel_case};
use crate::{Context, Js, context::misuse, engine::Loan};

/// The largest whole number that JavaScript holds exactly.
const SAFE: f64 = (1u64 << 53) as f64;

/// What a function can take.
pub trait Parameter: Sized {
    /// How TypeScript sees it.
    const SHAPE: Shape;

    /// None, leaving `value` as it is, if that is of another type.
    fn take(value: &mut Js, context: &Context) -> Option<Result<Self>>;
}

/// What a function can give.
pub trait Outcome {
    /// How TypeScript sees it.
    const SHAPE: Shape;

    /// What crosses.
    fn give(self) -> Js;
}

/// A parameter that crosses as JSON.
pub struct Json<T>(pub T);

/// A result that crosses as JSON, in which lists of two, three and four numbers become `Vec2`, `Vec3` and `Quat`.
pub struct WithVectors(pub Value);

/// Takes one argument, or says which is wrong.
pub fn take<T: Parameter>(context: &Context, value: Option<&mut Js>, function: &str, parameter: &str) -> Result<T> {
    let mut absent = Js::Null;
    let value = value.unwrap_or(&mut absent);
    T::take(value, context).unwrap_or_else(|| {
        let found = match value {
            Js::Null => "nothing".into(),
            Js::Bool(truth) => truth.to_string(),
            Js::Number(number) => number.to_string(),
            Js::Text(text) => json!(text.chars().take(80).collect::<String>()).to_string(),
            _ => "an object".into(),
        };
        let field = format!("{}({})", camel_case(function), camel_case(parameter));
        Err(codes::InvalidValue { field, wanted: format!("a valid {}", T::SHAPE.ty), found }.into())
    })
}

const fn shape(ty: &'static str, through: &'static str) -> Shape {
    Shape { ty, optional: false, through }
}

fn whole(number: f64, most: f64) -> Option<u64> {
    (number.fract() == 0.0 && (0.0..=most).contains(&number)).then_some(number as u64)
}

macro_rules! parameters {
    ($($ty:ty, $shown:literal, |$variant:ident($value:ident), $context:pat_param| $take:expr;)*) => {$(
        impl Parameter for $ty {
            const SHAPE: Shape = shape($shown, "");

            fn take(value: &mut Js, $context: &Context) -> Option<Result<Self>> {
                if let Js::$variant($value) = value { $take } else { None }
            }
        }
    )*};
}

parameters! {
    bool, "boolean", |Bool(truth), _| Some(Ok(*truth));
    f64, "number", |Number(number), _| Some(Ok(*number));
    f32, "number", |Number(number), _| Some(Ok(*number as f32));
    u32, "number", |Number(number), _| whole(*number, u32::MAX.into()).map(|number| Ok(number as u32));
    String, "string", |Text(text), _| Some(Ok(std::mem::take(text)));
    Vec<u8>, "Uint8Array", |Bytes(bytes), _| Some(Ok(std::mem::take(bytes)));
    Entity, "Entity", |Number(bits), _| whole(*bits, SAFE).map(|bits| Ok(Entity::from_bits(bits)));
    Key, "Key", |Text(name), _| Some(Key::from_name(name));
    ComponentId, "number", |Number(index), context| Some(context.type_at(*index as u32));
    Guid, "Handle", |Text(name), context| Some(match Guid::parse(name) {
        Some(guid) => Ok(guid),
        None => context.world().and_then(|world| world.resource::<oriel_scene::Assets>()?.resolve(name)),
    });
}

impl Parameter for Vec<f32> {
    const SHAPE: Shape = shape("ArrayLike<number>", "floatBytes");

    fn take(value: &mut Js, _: &Context) -> Option<Result<Self>> {
        let Js::Bytes(bytes) = value else { return None };
        Some(Ok(bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect()))
    }
}

impl<T: DeserializeOwned> Parameter for Json<T> {
    const SHAPE: Shape = shape("unknown", "JSON.stringify");

    fn take(value: &mut Js, _: &Context) -> Option<Result<Self>> {
        let text = if let Js::Text(text) = value { text } else { "null" };
        Some(serde_json::from_str(text).map(Self).map_err(|error| {
            // Nobody wrote the text whose line it names.
            let reason = error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "");
            misuse(format!("an argument of the documented form, but: {reason}"))
        }))
    }
}

macro_rules! vectors {
    ($($ty:ty, $shown:literal, $make:expr;)*) => {$(
        impl Parameter for $ty {
            const SHAPE: Shape = shape($shown, "spell");

            fn take(value: &mut Js, _: &Context) -> Option<Result<Self>> {
                let Js::Text(text) = value else { return None };
                let parts: Vec<f32> = text.split(',').map(|part| part.parse().ok()).collect::<Option<_>>()?;
                parts.try_into().ok().map($make).map(Ok)
            }
        }
    )*};
}

vectors! {
    Vec2, "Vec2 | readonly [number, number]", Vec2::from_array;
    Vec3, "Vec3 | readonly [number, number, number]", Vec3::from_array;
    Quat, "Quat | readonly [number, number, number, number]", Quat::from_array;
    Color, "Color | readonly [number, number, number, number]", |[r, g, b, a]: [f32; 4]| Color { r, g, b, a };
}

impl Parameter for Value {
    const SHAPE: Shape = <Json<Self>>::SHAPE;

    fn take(value: &mut Js, context: &Context) -> Option<Result<Self>> {
        Json::take(value, context).map(|json| json.map(|json| json.0))
    }
}

impl<T: Parameter> Parameter for Option<T> {
    const SHAPE: Shape = Shape { optional: true, ..T::SHAPE };

    fn take(value: &mut Js, context: &Context) -> Option<Result<Self>> {
        if let Js::Null = value { Some(Ok(None)) } else { T::take(value, context).map(|it| it.map(Some)) }
    }
}

macro_rules! outcomes {
    ($($ty:ty, $shown:literal, $through:literal, $give:expr;)*) => {$(
        impl Outcome for $ty {
            const SHAPE: Shape = shape($shown, $through);

            fn give(self) -> Js {
                ($give as fn(Self) -> Js)(self)
            }
        }
    )*};
}

outcomes! {
    (), "void", "", |()| Js::Null;
    bool, "boolean", "", Js::Bool;
    f64, "number", "", Js::Number;
    f32, "number", "", |number| Js::Number(number.into());
    u32, "number", "", |number| Js::Number(number.into());
    String, "string", "", Js::Text;
    Vec<u8>, "Uint8Array", "", Js::Bytes;
    Loan, "Uint8Array", "", Js::Loan;
    Entity, "Entity", "", |entity| Js::Number(entity.to_bits() as f64);
    Guid, "Handle", "", |guid| Js::Text(guid.to_string());
    Value, "unknown", "parse", |value| Js::Text(value.to_string());
    WithVectors, "unknown", "parseVectors", |it| it.0.give();
    Vec2, "Vec2", "parseVec2", |pair| json!([f64::from(pair.x), f64::from(pair.y)]).give();
    Vec3, "Vec3", "parseVec3", |triple| json!(triple.to_array().map(f64::from)).give();
}

impl<T: Outcome> Outcome for Option<T> {
    const SHAPE: Shape = Shape { optional: true, ..T::SHAPE };

    fn give(self) -> Js {
        self.map_or(Js::Null, T::give)
    }
}
