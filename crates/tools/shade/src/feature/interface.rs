//! Holds a pass's entry points to what the renderer gives them and takes from them.

use naga::{Binding, EntryPoint, Handle, Module, Scalar, Type, TypeInner, VectorSize};
use oriel_assets::feature::{At, Bound, Work};

/// The locations of some arguments or of a result, with their types.
fn locations<'a>(
    module: &'a Module,
    values: impl IntoIterator<Item = (Handle<Type>, &'a Option<Binding>)>,
) -> Vec<(u32, &'a TypeInner)> {
    let each = values.into_iter().flat_map(|(ty, binding)| match (&module.types[ty].inner, binding) {
        (inner, Some(Binding::Location { location, .. })) => vec![(*location, inner)],
        (TypeInner::Struct { members, .. }, None) => {
            locations(module, Vec::from_iter(members.iter().map(|it| (it.ty, &it.binding))))
        }
        _ => Vec::new(),
    });
    each.collect()
}

fn floats(size: VectorSize) -> TypeInner {
    TypeInner::Vector { size, scalar: Scalar::F32 }
}

/// What is wrong with the entry points at `points`, and with which.
pub fn check(module: &Module, points: &[usize], work: &Work) -> Result<(), (usize, &'static str)> {
    let points = Vec::from_iter(points.iter().map(|&point| &module.entry_points[point]));
    let (first, last) = (points[0], points[points.len() - 1]);
    let require = |holds: bool, nth: usize, reason| if holds { Ok(()) } else { Err((nth, reason)) };
    match work {
        Work::Compute { .. } => {
            let [x, y, z] = first.workgroup_size.map(u64::from);
            return require(x * y * z <= 256 && z <= 64, 0, "a workgroup has at most 256 threads, and 64 along Z");
        }
        Work::Filter => {
            let is_given = inputs(module, first).iter().all(|it| *it == (0, &floats(VectorSize::Bi)));
            require(is_given, 0, "a filter may take only `@location(0) uv: vec2f` and built-in values")?;
        }
        Work::Draw(drawing) => {
            let is_attribute = |(location, ty): &(u32, &TypeInner)| {
                !drawing.mesh.is_none() && (1..=5).contains(location) && ty.scalar() == Some(Scalar::F32)
            };
            let reason = "a vertex shader may take built-in values and, if its pass has a `mesh`, an `oriel::Vertex`";
            require(inputs(module, first).iter().all(is_attribute), 0, reason)?;
            let given = outputs(module, first);
            require(given.iter().all(|it| it.0 < 15), 0, "a vertex shader's locations are below 15")?;
            let reason = "a fragment shader may take only the locations that its vertex shader gives, with their types";
            require(inputs(module, last).iter().all(|it| given.contains(it)), 1, reason)?;
        }
    }
    let is_colour = outputs(module, last) == [(0, &floats(VectorSize::Quad))];
    require(is_colour, points.len() - 1, "a fragment shader returns `@location(0) vec4f`")
}

fn inputs<'a>(module: &'a Module, point: &'a EntryPoint) -> Vec<(u32, &'a TypeInner)> {
    locations(module, Vec::from_iter(point.function.arguments.iter().map(|it| (it.ty, &it.binding))))
}

fn outputs<'a>(module: &'a Module, point: &'a EntryPoint) -> Vec<(u32, &'a TypeInner)> {
    locations(module, Vec::from_iter(point.function.result.iter().map(|it| (it.ty, &it.binding))))
}

/// What a pass reads that is not there when it runs.
pub fn check_time(at: At, shared: [u32; 2], own: &[Bound]) -> Result<(), &'static str> {
    match at {
        At::Step if shared[0] > 1 || shared[1] > 0 => Err("a pass at \"step\" has no lighting and no fog"),
        At::Step | At::View | At::Scene if own.contains(&Bound::Picture) => {
            Err("only a pass at \"light\" or \"display\" has `oriel::picture`")
        }
        _ => Ok(()),
    }
}
