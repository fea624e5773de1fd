//! Has naga check the composed module, and leads its errors back to the game's files.
//!
//! Invariant: what passes needs no optional feature, and fits WebGPU's default limits.

use std::{error::Error as _, iter::successors, panic::catch_unwind};

use naga::{
    Binding, Function, Module, ShaderStage, Span, TypeInner,
    common::wgsl::TypeContext,
    front::Typifier,
    proc::ResolveContext,
    valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator},
};
use oriel_core::{Error, Place, Result, codes};

use crate::{
    compose::Scope,
    invalid,
    output::{Output, Spot},
    stages::GAME_LOCATIONS,
};

/// What naga found wrong: why, where from the most exact place to the least, and in which stage.
struct Fault(String, Vec<Span>, Option<ShaderStage>);

/// `of_stage` says what to blame for a fault that has no place in the game's files.
pub fn validate(
    output: &Output,
    scope: &Scope,
    of_stage: impl FnOnce(Option<ShaderStage>) -> Option<Spot>,
) -> Result<(Module, ModuleInfo)> {
    let (text, own) = (output.text.as_str(), &scope.modules[0]);
    let crashed = |_| Error::from(codes::ImporterCrashed { reason: "naga panicked".into() }).in_file(&own.name);
    let Fault(reason, spans, stage) = match catch_unwind(|| check(text)).map_err(crashed)? {
        Ok(valid) => return Ok(valid),
        Err(fault) => fault,
    };
    let mut spots = spans.iter().filter_map(|span| output.spot(span.to_range()?.start));
    let reason = scope.unspell(&reason);
    Err(match spots.next().or_else(|| of_stage(stage)) {
        Some(Spot { module, token, wanted }) => {
            scope.modules[module].invalid(token, wanted.map_or(reason.clone(), |wanted| format!("{wanted} ({reason})")))
        }
        None => invalid(reason, &Place { file: own.name.clone(), ..Place::default() }),
    })
}

/// What is wrong with a whole module, if anything.
pub fn fault_in(text: &str) -> Option<String> {
    check(text).err().map(|fault| fault.0)
}

fn check(text: &str) -> Result<(Module, ModuleInfo), Fault> {
    let module = naga::front::wgsl::parse_str(text).map_err(|error| {
        let notes = error.notes().map(|note| format!("; {note}"));
        Fault(error.message().to_owned() + &notes.collect::<String>(), error.labels().map(|it| it.0).collect(), None)
    })?;
    let carried = module.types.iter().find_map(|(_, ty)| match &ty.inner {
        TypeInner::Struct { members, .. } if ty.name.as_deref() == Some("Carried") => Some(members),
        _ => None,
    });
    for member in carried.into_iter().flatten().filter(|it| it.name.as_ref().is_some_and(|it| it.starts_with("own"))) {
        if let Some(Binding::Location { location: location @ GAME_LOCATIONS.., .. }) = member.binding {
            return Err(Fault(format!("it has location {location}"), Vec::new(), Some(ShaderStage::Vertex)));
        }
    }
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).map_err(|error| {
        let inner = error.as_inner();
        // The outer links of the chain only number the function and the expression.
        let chain: Vec<_> = successors(inner.source(), |&cause| cause.source()).map(ToString::to_string).collect();
        let mut reason = chain.last().cloned().unwrap_or_else(|| inner.to_string());
        if let ValidationError::Function { handle, .. } = inner {
            for (span, label) in error.spans() {
                let Some((_, number)) = label.split_once("Expression ") else { continue };
                let quoted = span.to_range().and_then(|range| text.get(range)).unwrap_or_default();
                let ty = type_of(&module, &module.functions[*handle], number).map(|ty| format!(" ({ty})"));
                reason = reason.replace(number, &format!("`{}`{}", quoted.trim(), ty.unwrap_or_default()));
            }
        }
        let mut spans: Vec<_> = error.spans().map(|span| span.0).collect();
        spans.reverse();
        Fault(reason, spans, if let ValidationError::EntryPoint { stage, .. } = inner { Some(*stage) } else { None })
    })?;
    Ok((module, info))
}

/// The type of the expression that naga's messages call `number`, such as `[9]`. For a place, that of its value.
fn type_of(module: &Module, function: &Function, number: &str) -> Option<String> {
    let (expression, _) = function.expressions.iter().find(|(handle, _)| format!("{handle:?}") == number)?;
    let (mut types, names) = (Typifier::new(), module.to_ctx());
    let context = ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
    types.grow(expression, &function.expressions, &context).ok()?;
    let stored = types.get(expression, &module.types).pointer_base_type();
    Some(names.type_resolution_to_string(stored.as_ref().unwrap_or(&types[expression])))
}
