//! What changed from one profile to another.
//!
//! Invariant: a cost is called slower or faster only if the change stands clear of the clock's step and of its own noise.

use std::collections::BTreeSet;

use oriel_core::{
    Value, json,
    spans::{Kind, Label},
};

use crate::{
    Profile,
    costs::{Spread, TOTALS},
    rounded,
};

impl Profile {
    /// How the whole frame changed, and an item for each cost, the largest change first.
    pub fn compare(&self, after: &Self) -> (Value, Vec<Value>) {
        let step = self.resolution.max(after.resolution);
        let facts = |it: &Self| [json!(it.host), json!(it.adapter), json!(it.engine)];
        let unlike = ["host", "adapter", "engine"].into_iter().zip(facts(self).into_iter().zip(facts(after)));
        let unlike = unlike
            .filter(|(_, (one, other))| one != other)
            .map(|(what, (one, other))| format!("{what}: {one}, then {other}"));
        let mut whole = json!({ "unlike": unlike.collect::<Vec<_>>() });
        let totals = [self.totals(), after.totals()];
        for (which, name) in TOTALS.into_iter().enumerate() {
            whole[name] = change(json!({}), totals.map(|totals| totals[which]), step, false);
        }

        let costs = [self.all_costs(), after.all_costs()];
        let labels: BTreeSet<_> =
            costs.iter().flat_map(|costs| costs.keys()).filter(|it| it.kind != Kind::Wait).collect();
        let [.., has_render, has_gpu] = [0, 1, 2, 3].map(|which| totals.iter().all(|totals| totals[which].is_some()));
        let item = |label @ Label { kind, name, within }: &Label| {
            let spreads = costs.each_ref().map(|costs| costs.get(label).map(|cost| cost.spread));
            let is_measured = (*kind != Kind::Pass || has_gpu) && (*kind != Kind::Phase || has_render);
            change(json!({ "kind": kind, "name": name, "within": within }), spreads, step, is_measured)
        };
        let mut items: Vec<_> = labels.into_iter().map(item).collect();
        let size = |item: &Value| item["change"].as_f64().map_or(0.0, f64::abs);
        items.sort_by(|one, other| size(other).total_cmp(&size(one)));
        (whole, items)
    }
}

/// Adds the medians and a verdict. If it `is_measured` in both profiles, a cost that one lacks did not run there.
fn change(mut item: Value, spreads: [Option<Spread>; 2], step: f64, is_measured: bool) -> Value {
    let is_above = |high: Spread, low: Spread| high.p50 > low.p95 && high.p50 - low.p50 > step.max(low.p50 / 10.0);
    let verdict = match spreads {
        [Some(before), Some(after)] if is_above(after, before) => "slower",
        [Some(before), Some(after)] if is_above(before, after) => "faster",
        [Some(_), Some(_)] => "same",
        _ if !is_measured => "unknown",
        [None, _] => "new",
        [_, None] => "gone",
    };
    let [before, after] = spreads.map(|spread| spread.map(|spread| spread.p50));
    (item["before"], item["after"]) = (json!(before), json!(after));
    item["change"] = json!((verdict != "unknown").then(|| rounded(after.unwrap_or(0.0) - before.unwrap_or(0.0))));
    item["verdict"] = verdict.into();
    item
}
