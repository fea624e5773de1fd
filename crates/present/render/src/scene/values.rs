//! The table of every drawn material's values, and of those that single instances have of their own.
//!
//! A material's rows are its numbers, then a `Map` for each texture. An instance with values of its own has a copy
//! of the numbers of each material that they apply to, after a link: the first row of that material, and that of the
//! instance's next copy or 0. Its head is the first row of its first copy.
//!
//! Invariant: rows stay where they are for as long as they are used, so a change uploads only what differs.

use std::{ops::Range, rc::Rc};

use oriel_assets::{Digest, MaterialValue, TextureSlot, material::Dimension};
use oriel_core::{
    Error, Guid, Result, SortedMap, SortedSet,
    math::{Vec2, cos, sin},
};
use oriel_frame::{
    Frame,
    channels::{self, HAS_OWN_VALUES, InstanceRow},
};
use oriel_gpu::{Dispatch, Gpu};

use super::instances::Instances;
use crate::{
    assets::{
        Assets,
        geometry::{Part, Space},
        materials::Look,
    },
    table::Table,
};

type Row = [f32; 4];
/// The materials of a model, by their first rows.
type Looks = SortedMap<u32, Rc<Look>>;

pub struct Values {
    pub rows: Table<Row>,
    /// By slot. It is empty until an instance has had values of its own.
    pub heads: Table<u32>,
    space: Space,
    /// By material and, if that has a physical size, by the bits of a part's density. Those of the last plan wait in
    /// `unclaimed` while the next is made.
    shared: SortedMap<(Guid, [u32; 4]), Range<u32>>,
    unclaimed: SortedMap<(Guid, [u32; 4]), Range<u32>>,
    models: SortedMap<usize, Looks>,
    own: SortedMap<u32, Own>,
    /// The slots whose copies must be written again.
    stale: SortedSet<u32>,
    /// The names that were refused, and by which declaration.
    told: SortedSet<(Digest, String)>,
}

#[derive(Default)]
struct Own {
    values: Vec<(String, MaterialValue)>,
    range: Range<u32>,
}

impl Values {
    pub fn new(gpu: &Gpu) -> Self {
        let (rows, heads) = (Table::new(gpu, "values"), Table::new(gpu, "own values"));
        let mut space = Space::new("rows of material values and poses", Table::<Row>::LIMIT);
        // Row 0 is where shaders start to look for a pose.
        _ = space.take(super::poses::DEFORMS.into());
        let (shared, unclaimed, models, own, stale, told) = Default::default();
        Self { rows, heads, space, shared, unclaimed, models, own, stale, told }
    }

    /// Whether shaders have to look for an instance's own values.
    pub fn has_own(&self) -> bool {
        !(self.own.is_empty() && self.heads.rows().is_empty())
    }

    /// Takes a frame's changes, which `instances` has taken already.
    pub fn apply(&mut self, frame: &Frame, instances: &Instances) -> Result<()> {
        if !HAS_OWN_VALUES {
            return Ok(());
        }
        if frame.header.baseline {
            Vec::from_iter(self.own.keys().copied()).into_iter().for_each(|slot| self.set_own(slot, Vec::new()));
        }
        if !self.own.is_empty() {
            for &InstanceRow { slot, model } in frame.rows(channels::INSTANCES)?.iter() {
                match model {
                    _ if !self.own.contains_key(&slot) => {}
                    InstanceRow::EMPTY => self.set_own(slot, Vec::new()),
                    _ => _ = self.stale.insert(slot),
                }
            }
        }
        let changes = frame.value(channels::INSTANCE_VALUES)?.unwrap_or_default();
        for (slot, values) in changes.into_iter().filter(|(slot, _)| instances.model_of(*slot).is_some()) {
            self.set_own(slot, values.into_iter().map(|(name, it)| (name, MaterialValue::Numbers(it))).collect());
        }
        Ok(())
    }

    /// Starts a plan, and returns what [`Self::end_plan`] needs.
    pub fn begin_plan(&mut self) -> SortedMap<usize, Looks> {
        self.unclaimed = std::mem::take(&mut self.shared);
        std::mem::take(&mut self.models)
    }

    /// The first row of a material on a part of a model.
    pub fn claim(&mut self, model: usize, part: &Part, guid: Guid, look: &Rc<Look>, assets: &Assets) -> Result<u32> {
        let is_physical = look.slots().any(|slot| slot.physical_size.is_some());
        let key = (guid, if is_physical { bytemuck::cast(part.density) } else { [0; 4] });
        if !self.shared.contains_key(&key) {
            let mut rows = numbers(look, &look.resolved.values);
            let slots = look.resolved.declaration.textures().zip(look.slots());
            rows.extend(slots.flat_map(|((_, dimension), slot)| map(slot, dimension, part, assets)));
            rows.resize(rows.len().max(1), Row::default());
            let old = self.unclaimed.remove(&key).unwrap_or_default();
            let range = self.fit(old, rows.len())?;
            range.clone().zip(rows).for_each(|(at, row)| self.rows.update(at, row));
            self.shared.insert(key, range);
        }
        let first = self.shared[&key].start;
        self.models.entry(model).or_default().insert(first, look.clone());
        Ok(first)
    }

    /// Frees what the plan did not claim, and notes the instances whose materials it changed.
    pub fn end_plan(&mut self, before: &SortedMap<usize, Looks>, instances: &Instances) {
        std::mem::take(&mut self.unclaimed).into_values().for_each(|range| self.space.free(range));
        let marks = |models: &SortedMap<usize, Looks>, model: Option<usize>| -> Vec<_> {
            let looks = model.and_then(|model| models.get(&model)).into_iter().flat_map(Looks::iter);
            looks.map(|(&first, look)| (first, Rc::as_ptr(look))).collect()
        };
        let differs = |model| marks(before, model) != marks(&self.models, model);
        self.stale.extend(self.own.keys().filter(|&&slot| HAS_OWN_VALUES && differs(instances.model_of(slot))));
        self.rows.truncate(self.space.end());
    }

    pub fn flush(&mut self, gpu: &Gpu, instances: &Instances, scatters: &mut Vec<Dispatch>, errors: &mut Vec<Error>) {
        for slot in std::mem::take(&mut self.stale).into_iter().filter(|_| HAS_OWN_VALUES) {
            let copies = self.copies(slot, instances, errors);
            let old = self.own.get_mut(&slot).map(|own| std::mem::take(&mut own.range)).unwrap_or_default();
            let fitted = self.fit(old, copies.iter().map(|(_, numbers)| numbers.len() + 1).sum());
            let range = fitted.map_err(|error| errors.push(error)).unwrap_or_default();
            self.heads.update(slot, if range.is_empty() { 0 } else { range.start + 1 });
            let mut at = range.start;
            for (first, numbers) in copies.into_iter().filter(|_| !range.is_empty()) {
                let end = at + 1 + numbers.len() as u32;
                let link = [first as f32, if end < range.end { end as f32 + 1.0 } else { 0.0 }, 0.0, 0.0];
                (at..).zip([link].into_iter().chain(numbers)).for_each(|(at, row)| self.rows.update(at, row));
                at = end;
            }
            if let Some(own) = self.own.get_mut(&slot) {
                own.range = range;
            }
        }
        self.rows.flush(gpu, scatters);
        self.heads.flush(gpu, scatters);
    }

    fn set_own(&mut self, slot: u32, values: Vec<(String, MaterialValue)>) {
        if !values.is_empty() {
            self.own.entry(slot).or_default().values = values;
        } else if let Some(own) = self.own.remove(&slot) {
            self.space.free(own.range);
            self.told.retain(|_| !self.own.is_empty());
        } else {
            return;
        }
        self.stale.insert(slot);
    }

    /// The numbers of each material of an instance, with the instance's own in their places.
    fn copies(&mut self, slot: u32, instances: &Instances, errors: &mut Vec<Error>) -> Vec<(u32, Vec<Row>)> {
        let looks = instances.model_of(slot).and_then(|model| self.models.get(&model));
        let Some((own, looks)) = self.own.get(&slot).zip(looks) else { return Vec::new() };
        let mut copy = |look: &Look| {
            let (declaration, mut values) = (&look.resolved.declaration, look.resolved.values.clone());
            for (name, value) in &own.values {
                let declares = |look: &Rc<Look>| look.resolved.declaration.parameters.iter().any(|it| it.name == *name);
                let refusal = match declaration.find(name) {
                    Ok(index) => declaration.parameters[index].accept(value).map(|it| values[index] = it).err(),
                    // It may be meant for another part's material.
                    Err(error) => Some(error).filter(|_| !looks.values().any(declares)),
                };
                let news = refusal.filter(|_| self.told.insert((declaration.digest(), name.clone())));
                errors.extend(news.map(|error| error.in_file(&look.name)));
            }
            numbers(look, &values)
        };
        looks.iter().map(|(&first, look)| (first, copy(look))).collect()
    }

    /// `range` if it is `len` long, or else another in its place.
    pub fn fit(&mut self, range: Range<u32>, len: usize) -> Result<Range<u32>> {
        if range.len() == len {
            return Ok(range);
        }
        self.space.free(range);
        self.space.take(len)
    }
}

fn numbers(look: &Look, values: &[MaterialValue]) -> Vec<Row> {
    let mut rows = vec![Row::default(); look.layout.number_rows as usize];
    for (value, &place) in values.iter().zip(&look.layout.places) {
        (place as usize..).zip(value.numbers()).for_each(|(at, &number)| rows[at / 4][at % 4] = number);
    }
    rows
}

/// `Map` in `material.wgsl`.
fn map(slot: &TextureSlot, dimension: Dimension, part: &Part, assets: &Assets) -> [Row; 3] {
    let repeats = slot.physical_size.map_or(Vec2::ONE, |size| part.density[slot.uv_set as usize] / size);
    let (sin, cos, scale) = (sin(slot.rotation), cos(slot.rotation), slot.scale * repeats);
    let layer = assets.texture(slot.texture.guid()).filter(|layer| layer.dimension == dimension);
    let channel = slot.channel.map_or(-1.0, |channel| f32::from(channel as u8));
    [
        [cos * scale.x, sin * scale.y, slot.offset.x, slot.uv_set as f32],
        [-sin * scale.x, cos * scale.y, slot.offset.y, slot.physical_size.is_some().into()],
        [layer.map_or(-1.0, |layer| layer.index as f32), slot.strength, channel, 0.0],
    ]
}
