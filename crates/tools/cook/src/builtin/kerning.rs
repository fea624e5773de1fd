//! Reads a variable font's kerning into one table.
//!
//! Invariant: two glyphs share a row, or a column, only if they kern alike with every other that is kept.

use oriel_assets::Masters;
use read_fonts::{
    FontRef, TableProvider,
    model::Font,
    tables::{
        gpos::{PairPos, PositionSubtables, ValueRecord},
        layout::DeviceOrVariationIndex,
    },
    types::GlyphId,
};

use super::bake::lookups;

type Table = Vec<Vec<Masters>>;

/// The table, and each glyph's row and column.
pub fn table(file: &FontRef, masters: &[Font; 3], glyphs: &[GlyphId]) -> Option<(Table, Vec<[u16; 2]>)> {
    let (gpos, store) = (file.gpos().ok()?, file.gdef().ok()?.item_var_store()?.ok()?);
    let at_masters = |value: &ValueRecord| {
        let delta = |font: &Font| match value.x_advance_device()?.ok()? {
            DeviceOrVariationIndex::VariationIndex(index) => {
                store.compute_delta(index.into(), font.normalized_coords())
            }
            DeviceOrVariationIndex::Device(_) => None,
        };
        masters
            .each_ref()
            .map(|font| value.x_advance().unwrap_or(0) + delta(font).map_or(0, |it| it.to_f64().round() as i16))
    };
    let mut all = vec![vec![[0; 3]; glyphs.len()]; glyphs.len()];
    for index in lookups(&gpos.feature_list().ok()?, b"kern")? {
        let lookup = gpos.lookup_list().ok()?.lookups().get(index).ok()?;
        let PositionSubtables::Pair(subtables) = lookup.subtables().ok()? else { return None };
        for (&first, row) in glyphs.iter().zip(&mut all) {
            let own = Vec::from_iter(subtables.iter().flatten().filter_map(|table| pairs(&table, first)));
            for (sum, &second) in row.iter_mut().zip(glyphs) {
                let value = own.iter().find_map(|pairs| pairs(second)).map_or([0; 3], |value| at_masters(&value));
                *sum = [0, 1, 2].map(|at| sum[at] + value[at]);
            }
        }
    }
    let (rows, row_of) = distinct(all.into_iter());
    let (columns, column_of) = distinct((0..glyphs.len()).map(|at| rows.iter().map(|row| row[at]).collect()));
    let table = (0..rows.len()).map(|row| columns.iter().map(|column| column[row]).collect()).collect();
    Some((table, row_of.into_iter().zip(column_of).map(Into::into).collect()))
}

type BySecond<'a> = Box<dyn Fn(GlyphId) -> Option<ValueRecord<'a>> + 'a>;

/// What a subtable says of the pairs that begin with a glyph, if it covers that.
fn pairs<'a>(table: &PairPos<'a>, first: GlyphId) -> Option<BySecond<'a>> {
    match table {
        PairPos::Format1(table) => {
            let set = table.pair_sets().get(table.coverage().ok()?.get(first)? as usize).ok()?;
            Some(Box::new(move |second| Some(*set.find_pair_value_record(second.try_into().ok()?)?.value_record1())))
        }
        PairPos::Format2(table) => {
            table.coverage().ok()?.get(first)?;
            let (own, classes) = (table.class_def1().ok()?.get(first) as u16, table.class_def2().ok()?);
            let records = table.class_value_records();
            Some(Box::new(move |second| Some(records.get(own, classes.get(second) as u16)?[0])))
        }
        _ => None,
    }
}

/// Each list once, and where each that was given is among those.
fn distinct(lists: impl Iterator<Item = Vec<Masters>>) -> (Table, Vec<u16>) {
    let mut kept = Vec::new();
    let place = |list| {
        let at = kept.iter().position(|other| *other == list).unwrap_or(kept.len());
        kept.extend((at == kept.len()).then_some(list));
        at as u16
    };
    let places = lists.map(place).collect();
    (kept, places)
}
