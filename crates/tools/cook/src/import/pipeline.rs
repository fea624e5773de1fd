//! `NAME.pipeline.json`.
//!
//! Invariant: a pipeline that cooks runs in the order written, since no effect comes before one of an earlier stage.

use oriel_assets::RenderPipeline;
use oriel_core::Result;

use super::Import;
use crate::Node;

pub fn import(import: &mut Import, bytes: &[u8]) -> Result<()> {
    let file = Node::parse_own(bytes, &import.source.shown, "pipeline", &["shading", "effects"])?;
    let deferred = file.get("shading").map_or(Ok(false), |it| it.choice(&[("forward", false), ("deferred", true)]))?;
    let stages = RenderPipeline::STAGES.iter().enumerate();
    let known: Vec<_> = stages.flat_map(|(stage, it)| it.1.iter().map(move |&name| (name, (name, stage)))).collect();
    let mut listed = Vec::<(&str, usize)>::new();
    for node in file.list("effects")? {
        let (name, stage) = node.choice(&known)?;
        if listed.contains(&(name, stage)) {
            return Err(node.invalid("an effect that is not listed yet").with_hint("list it once"));
        }
        if let Some(&(later, its)) = listed.iter().find(|it| it.1 > stage) {
            let [own, its] = [stage, its].map(|stage| RenderPipeline::STAGES[stage].0);
            let hint = format!("move `{name}`, which works on {own}, before `{later}`, which works on {its}");
            return Err(node.invalid("effects in the order of their stages").with_hint(hint));
        }
        listed.push((name, stage));
    }
    let pipeline = RenderPipeline::new(deferred, listed.into_iter().map(|it| it.0.into()).collect());
    import.add("", &pipeline, pipeline.facts()).map(drop)
}
