//! Composes one pass of a render feature. Its entry points and its buffers are the game's own.
//!
//! Invariant: a pass that composes can be bound and drawn within WebGPU's default limits, as it was declared.

mod bindings;
mod hooks;
mod interface;
mod prune;

use naga::ShaderStage;
use oriel_assets::{
    Digest,
    feature::{self, At, Buffer, Work},
    material::{Declaration, Layout, ParameterType, Program},
};
use oriel_core::Result;

use self::prune::Pruned;
pub use self::{
    bindings::MOST_FEEDBACK,
    hooks::{Hook, hooks_in},
};
use crate::{
    DIRECTIVES, File, LIT,
    compose::{Scope, own_name},
    gather,
    module::{Dialect, Module},
    output::{Output, Spot},
    parameters, validate,
};

const PUBLIC: &str = include_str!("oriel.wgsl");
const OWN: &str = include_str!("own.wgsl");
const TEXTURE: &str = include_str!("texture.wgsl");
pub(crate) const TEXTS: [&str; 3] = [PUBLIC, OWN, TEXTURE];

/// What a feature's file says of a pass.
pub struct Request<'a> {
    /// The feature's parameters.
    pub declaration: &'a Declaration,
    /// Where its shader is.
    pub path: &'a str,
    /// When it runs.
    pub at: At,
    /// What it does.
    pub work: &'a Work,
    /// The functions of that file that it starts at, one for each stage of its work.
    pub entries: &'a [&'a str],
}

/// The WGSL of a pass. The buffers that it has and earlier passes had not are added to `buffers`.
pub fn compile(
    request: &Request,
    buffers: &mut Vec<Buffer>,
    read: &mut dyn FnMut(&str) -> Result<File>,
) -> Result<feature::Module> {
    let Request { declaration, path, work, .. } = *request;
    let modules = gather(path, Dialect::Feature, read)?;
    let engine = |text: String| Module::parse(File { name: "oriel".into(), text }, Dialect::Engine);
    let (public, private) = (engine(PUBLIC.into())?, engine([DIRECTIVES, LIT, OWN].concat() + &wgsl(declaration))?);
    let scope = Scope { owner: "feature", declaration, modules: &modules, public: &public, private: &private };

    let stages: &[_] = match work {
        Work::Compute { .. } => &[(ShaderStage::Compute, "@compute @workgroup_size(64)")],
        Work::Draw(_) => &[(ShaderStage::Vertex, "@vertex"), (ShaderStage::Fragment, "@fragment")],
        Work::Filter => &[(ShaderStage::Fragment, "@fragment")],
    };
    let (main, mut tokens) = (&modules[0], Vec::new());
    let lacks =
        |at, nth: usize| main.invalid(at, format!("this pass needs `{} fn {}`", stages[nth].1, request.entries[nth]));
    for (nth, name) in request.entries.iter().enumerate() {
        let real = main.declared.keys().map(String::as_str);
        tokens.push(main.find("fn", name).ok_or_else(|| lacks(0, nth).with_nearest(name, real))?);
    }

    let mut output = Output::default();
    private.write_plain(&mut output);
    public.write_plain(&mut output);
    let files = (0..modules.len()).map(|index| Ok((modules[index].name.clone(), scope.write(index, &mut output)?)));
    let files = files.collect::<Result<_>>()?;
    let entries = Vec::from_iter(request.entries.iter().map(|name| own_name(0, name)));
    let mut pruned =
        Pruned::new(engine(std::mem::take(&mut output.text))?, &entries, matches!(work, Work::Compute { .. }));
    output.text = pruned.text();

    let spot = |nth: usize| Some(Spot { module: 0, token: tokens[nth], wanted: None });
    let of_stage = |stage: Option<ShaderStage>| spot(stages.iter().position(|it| Some(it.0) == stage).unwrap_or(0));
    let (module, info) = validate::validate(&output, &scope, of_stage)?;
    let points = entries.iter().zip(stages).enumerate().map(|(nth, (name, (stage, _)))| {
        let found = module.entry_points.iter().position(|it| it.name == *name && it.stage == *stage);
        found.ok_or_else(|| lacks(tokens[nth], nth))
    });
    let points = points.collect::<Result<Vec<_>>>()?;
    interface::check(&module, &points, work).map_err(|(nth, reason)| main.invalid(tokens[nth], reason))?;

    let is_used = |global: naga::Handle<naga::GlobalVariable>| {
        points.iter().any(|&point| !info.get_entry_point(point)[global].is_empty())
    };
    let used = Vec::from_iter(module.global_variables.iter().filter(|it| is_used(it.0)).map(|it| it.1));
    let blame = |error: oriel_core::Error| error.at(&main.place(tokens[0]));
    let (shared, own) = bindings::number(&module, &used, &modules, &mut pruned, buffers)?;
    bindings::check(&module, &used).map_err(blame)?;
    interface::check_time(request.at, shared, &own).map_err(|reason| main.invalid(tokens[0], reason))?;

    let wgsl = pruned.squeezed();
    let (engine, layout, digest) = (Program::ENGINE.into(), declaration.digest(), Digest::of(wgsl.as_bytes()));
    let program = Program { engine, layout, digest, wgsl, files, moves: false, discards: false };
    Ok(feature::Module { program, entries, shared, own })
}

/// The `feature` module. Numbers lie as a material's do, and a row for each texture follows them.
fn wgsl(declaration: &Declaration) -> String {
    let Layout { places, number_rows } = declaration.layout();
    let each = declaration.parameters.iter().zip(places).enumerate().map(|(index, (parameter, place))| {
        let text = match parameter.ty {
            ParameterType::Texture(_) => TEXTURE.replace("ROW", &(number_rows + place).to_string()),
            ty => parameters::number_in(&format!("feature_running.rows[{}]", place / 4), ty, place),
        };
        text.replace('$', &format!("parameter_{index}"))
    });
    each.collect()
}
