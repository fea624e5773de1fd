//! The entry points, which call a game's `vertex` and its `surface` or `fragment`.
//!
//! Invariant: the entry points are always the engine's. What they carry from one stage to the next is a copy of the
//! members of the game's struct, or of `Varyings`, followed by the engine's own.

use oriel_core::Result;

use crate::{
    compose::{Scope, own_name},
    module::Role,
    output::{Output, Spot},
};

/// What this file declares.
pub const NAMES: [&str; 3] = ["Carried", "pass_vertex", "pass_fragment"];
/// How many locations a game's struct may use.
pub const GAME_LOCATIONS: u32 = 8;

pub const VERTEX: &str = "
    @location(8) @interpolate(flat) ids: vec3u,
    @location(9) stretch: vec2f,
    @location(10) @interpolate(flat) row0: vec4f,
    @location(11) @interpolate(flat) row1: vec4f,
    @location(12) @interpolate(flat) row2: vec4f,
    @location(13) @interpolate(flat) row3: vec4f,
}
@vertex fn pass_vertex(corner: Corner, @location(2) normal: vec4f, details: Details) -> Carried {
    let vertex = enter_vertex(corner, normal.xyz, details);
    let out = $CALL;
    let rows = current_numbers;
    return Carried($MEMBERS current_ids, current_stretch, rows[0], rows[1], rows[2], rows[3]);
}
";

pub const FRAGMENT: &str = "
@fragment fn pass_fragment(in: Carried, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    current_ids = in.ids;
    current_stretch = in.stretch;
    current_numbers = array(in.row0, in.row1, in.row2, in.row3);
    current_front = front;
    let given = $STRUCT($MEMBERS);
    return sighted($CALL, in.ids.x, $PIXEL);
}
";

const WANTED_VERTEX: &str = "`fn vertex(in: oriel::Vertex)` must return `oriel::Vertex`, or a struct with a \
    `@builtin(position)` and locations below 8; and it cannot discard, take derivatives, `::read` or `::sample`";
const WANTED_SURFACE: &str = "it must be `fn surface(in: oriel::Fragment) -> oriel::Surface`";
const WANTED_FRAGMENT: &str = "it must be `fn fragment(in: oriel::Fragment) -> vec4f`";
const WANTED_OWN_FRAGMENT: &str = "it must be `fn fragment(in: T) -> vec4f`, where `vertex` returns `T`";

/// The functions of a pass's own file that the engine calls.
pub struct Stages {
    pub vertex: Option<Spot>,
    pub fragment: Spot,
    /// Whether that is `surface`.
    is_lit: bool,
    /// The file and the name's token of the struct that `vertex` returns, if that is the game's.
    own: Option<(usize, usize)>,
}

impl Stages {
    pub fn find(scope: &Scope) -> Result<Self> {
        let main = &scope.modules[0];
        let [vertex, surface, fragment] = ["vertex", "surface", "fragment"].map(|name| main.find("fn", name));
        let own = vertex.map(|at| returned(scope, at)).transpose()?.flatten();
        let (token, wanted) = match (surface, fragment, own) {
            (Some(at), None, None) => (at, WANTED_SURFACE),
            (None, Some(at), None) => (at, WANTED_FRAGMENT),
            (None, Some(at), Some(_)) => (at, WANTED_OWN_FRAGMENT),
            (Some(at), None, Some(_)) => {
                return Err(main.invalid(at, "beside `surface`, `vertex` returns `oriel::Vertex`"));
            }
            (Some(_), Some(at), _) => return Err(main.invalid(at, "a pass has `surface` or `fragment`, but not both")),
            (None, None, _) => return Err(main.invalid(0, "a pass's shader must have `fn surface` or `fn fragment`")),
        };
        let spot = |token, wanted| Spot { module: 0, token, wanted: Some(wanted) };
        let (vertex, fragment) = (vertex.map(|at| spot(at, WANTED_VERTEX)), spot(token, wanted));
        Ok(Self { vertex, fragment, is_lit: surface.is_some(), own })
    }

    pub fn write(&self, scope: &Scope, output: &mut Output) -> Result<()> {
        let varyings = || (scope.private, scope.private.declared["Varyings"]);
        let (module, name) = self.own.map_or_else(varyings, |(index, name)| (&scope.modules[index], name));
        let (mut packed, mut unpacked, mut pixel) = (String::new(), String::new(), "vec4f()".to_owned());
        output.piece("\nstruct Carried {", self.vertex);
        for (number, (attributes, ty)) in module.members(name).into_iter().enumerate() {
            let (mut at, member) = (attributes.start, attributes.end);
            if attributes.clone().any(|at| [at, at + 2].map(|at| module.word(at)) == ["builtin", "position"]) {
                pixel = format!("in.own{number}");
            }
            while at < ty.end {
                let (text, next) = match self.own {
                    _ if at == member => (format!("own{number}"), at + 1),
                    Some((index, _)) => scope.spell(index, at)?,
                    None => (module.word(at).into(), at + 1),
                };
                let touches = module.tokens[at].start == module.tokens[at - 1].end;
                let spot = self.own.map(|(module, _)| Spot { module, token: at, wanted: None });
                output.piece(&format!("{}{text}", if touches { "" } else { " " }), spot);
                at = next;
            }
            output.piece(",", self.vertex);
            packed += &format!("out.{}, ", module.word(member));
            unpacked += &format!("in.own{number}, ");
        }

        let [vertex, surface, fragment] = ["vertex", "surface", "fragment"].map(|name| own_name(0, name));
        let call = match (self.vertex, self.own) {
            (None, _) => "varyings_of(vertex)".into(),
            (_, None) => format!("varyings_of({vertex}(vertex))"),
            (_, Some(_)) => format!("{vertex}(vertex)"),
        };
        output.piece(&VERTEX.replace("$CALL", &call).replace("$MEMBERS", &packed), self.vertex);
        let (ty, call) = match self.own {
            Some((index, _)) => (own_name(index, module.word(name)), format!("finish_color({fragment}(given))")),
            None if self.is_lit => ("Varyings".into(), format!("finish_surface({surface}(fragment_of(given)), given)")),
            None => ("Varyings".into(), format!("finish_color({fragment}(fragment_of(given)))")),
        };
        let text = FRAGMENT.replace("$CALL", &call).replace("$MEMBERS", &unpacked).replace("$STRUCT", &ty);
        output.piece(&text.replace("$PIXEL", &pixel), Some(self.fragment));
        Ok(())
    }
}

/// The game's struct that the function whose name is at `name` returns. None for `oriel::Vertex`.
fn returned(scope: &Scope, name: usize) -> Result<Option<(usize, usize)>> {
    let main = &scope.modules[0];
    let arrow = main.after(name + 1);
    let at = arrow + 2;
    let has_type = [arrow, arrow + 1].map(|at| main.word(at)) == ["-", ">"] && main.roles.get(at) == Some(&Role::Name);
    let (index, ty) = match [at, at + 1, at + 2].map(|at| main.word(at)) {
        _ if !has_type => (0, ""),
        ["oriel", "::", "Vertex"] => return Ok(None),
        ["oriel", "::", _] => (0, ""),
        [_, "::", ty] => (scope.imported(0, at)?, ty),
        [ty, ..] => (0, ty),
    };
    let module = &scope.modules[index];
    let found = module.find("struct", ty).filter(|&at| module.word(at + 1) == "{");
    found.map(|at| Some((index, at))).ok_or_else(|| main.invalid(name, WANTED_VERTEX))
}
