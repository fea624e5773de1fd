//! The engine's functions, as scripts call them.
//!
//! Invariant: each is declared once, with [`functions!`]. Its binding and its TypeScript both come from that.

mod assets;
mod commands;
mod direct;
mod fields;
mod input;
mod packs;
mod page;
mod random;
mod realm;
mod rows;
mod scope;
mod scripts;
mod storage;
mod window;
mod wire;
mod world;

use oriel_core::Result;
use oriel_ecs::{Resource, World};

pub use self::wire::{Json, Outcome, Parameter, WithVectors, take};
use crate::{Context, Js, context::misuse};

pub(crate) const GROUPS: &[Group] = &[
    assets::GROUP,
    commands::GROUP,
    direct::GROUP,
    fields::GROUP,
    input::GROUP,
    packs::GROUP,
    page::GROUP,
    random::GROUP,
    realm::GROUP,
    rows::GROUP,
    scope::GROUP,
    scripts::GROUP,
    storage::GROUP,
    window::GROUP,
    world::GROUP,
];

/// Functions that TypeScript sees as one object. Groups with the same name are joined.
#[derive(Clone, Copy)]
pub struct Group {
    /// The object's name.
    pub name: &'static str,
    /// Its members.
    pub functions: &'static [Function],
}

/// The functions of later layers.
#[derive(Clone, Copy)]
pub struct Offered(pub &'static [Group]);

impl Resource for Offered {}

/// One function of the engine's. It takes at most five parameters.
pub struct Function {
    /// Its name in Rust.
    pub name: &'static str,
    /// Its description.
    pub doc: &'static str,
    /// The name and shape of each parameter.
    pub parameters: &'static [(&'static str, Shape)],
    /// The shape of its result.
    pub result: Shape,
    /// Whether it may move rows, or read changes, which ends every loop over a query.
    pub moves: bool,
    /// Its handler.
    pub call: fn(&mut Context, &mut [Js]) -> Result<Js>,
}

/// How TypeScript sees a value.
#[derive(Clone, Copy)]
pub struct Shape {
    /// Its type there.
    pub ty: &'static str,
    /// Whether it may be left out, or be null.
    pub optional: bool,
    /// The function that turns it into, or makes it from, what crosses. Empty for none.
    pub through: &'static str,
}

impl Shape {
    /// The same, under the first of these types, if there is one.
    pub const fn called(self, types: &[&'static str]) -> Self {
        if let [ty, ..] = types { Self { ty, ..self } } else { self }
    }
}

/// Declares `GROUP`. A type may be followed by `as "TypeScript"`, and a result by `where moves`.
#[macro_export]
macro_rules! functions {
    ($group:ident: $(
        $(#[doc = $doc:literal])+
        fn $name:ident($cx:pat_param $(, $parameter:ident: $ty:ty $(as $shown:literal)?)*)
            -> $result:ty $(as $returned:literal)? $(where $moves:ident)? $body:block
    )*) => {
        pub(crate) const GROUP: $crate::Group = $crate::Group {
            name: stringify!($group),
            functions: &[$($crate::Function {
                name: stringify!($name),
                doc: $crate::for_tools(concat!($($doc),+)),
                parameters: &[$((stringify!($parameter), <$ty as $crate::Parameter>::SHAPE.called(&[$($shown)?]))),*],
                result: <$result as $crate::Outcome>::SHAPE.called(&[$($returned)?]),
                moves: !concat!($(stringify!($moves))?).is_empty(),
                call: |context, _arguments| {
                    fn handler($cx: &mut $crate::Context $(, $parameter: $ty)*) -> $crate::Result<$result> $body
                    let mut _arguments = _arguments.iter_mut();
                    $(let $parameter =
                        $crate::take(context, _arguments.next(), stringify!($name), stringify!($parameter))?;)*
                    handler(context $(, $parameter)*).map($crate::Outcome::give)
                },
            }),*],
        };
    };
}

/// A Rust name as TypeScript has it.
pub(crate) fn camel_case(name: &str) -> String {
    let capital = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
    name.split('_').enumerate().map(|(at, word)| if at == 0 { word.into() } else { capital(word) }).collect()
}

/// The function called `group.name`.
pub(crate) fn find(world: Option<&World>, name: &str) -> Result<&'static Function> {
    let (group, own) = name.split_once('.').unwrap_or_default();
    let offered = world.filter(|world| world.has_resource::<Offered>()).and_then(|world| world.resource().ok());
    let offered = offered.map_or(&[][..], |offered: &Offered| offered.0);
    let mut functions = GROUPS.iter().chain(offered).filter(|it| it.name == group).flat_map(|it| it.functions);
    let found = functions.find(|function| camel_case(function.name) == own);
    found.ok_or_else(|| misuse(format!("a function that this host offers, but found `{name}`")))
}
