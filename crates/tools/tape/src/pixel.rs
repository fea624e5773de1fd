//! The history of one pixel.
//!
//! Invariant: a work is listed only if the device showed another value after it than before it.

use oriel_core::{Result, Value, codes, json};
use oriel_gpu::tape::{Replay, Texels};
use pollster::block_on;

use crate::{
    Tape,
    listing::{Run, Written},
    number, out_of_range,
    pictures::channels,
};

impl Tape {
    /// What a pixel ends as, and an item for each work that changed it: in one texture, or else in every one of the
    /// picture's size. Only the last run of each pass is looked at, unless `all` are.
    pub fn pixel(&self, at: [u32; 2], texture: Option<usize>, all: bool) -> Result<(Value, Vec<Value>)> {
        let textures = &self.head.frame.textures;
        let size = match texture {
            Some(place) => textures.get(place).ok_or_else(|| out_of_range("texture", textures.len(), place))?.size,
            None => self.shown()?.1.size,
        };
        if at[0] >= size[0] || at[1] >= size[1] {
            let (wanted, found) = (format!("a pixel within {}x{}", size[0], size[1]), format!("{} {}", at[0], at[1]));
            return Err(codes::InvalidValue { field: "X Y".into(), wanted, found }.into());
        }
        let is_watched = |it: &Written| {
            it.level == 0 && texture.map_or(textures[it.texture].size == size, |texture| texture == it.texture)
        };
        let (replay, mut items) = (self.start()?, Vec::new());
        self.walk(&replay, |run| {
            let watched = |nth| self.head.written_by(run.pass, nth).into_iter().filter(is_watched).collect();
            let watched: Vec<Vec<_>> = (0..run.pass.count()).map(watched).collect();
            if (all || run.is_last) && watched.iter().any(|targets| !targets.is_empty()) {
                items.extend(self.changes(&replay, run, &watched, at)?);
            } else {
                replay.whole(run.pass);
            }
            Ok(true)
        })?;
        let color = texture.is_none().then(|| self.read_shown(&replay, [at[0], at[1], 1, 1])).transpose()?;
        Ok((json!({ "color": color, "size": size }), items))
    }

    /// Runs a pass a work at a time. `watched` has the targets of each.
    fn changes(&self, replay: &Replay, run: Run, watched: &[Vec<Written>], [x, y]: [u32; 2]) -> Result<Vec<Value>> {
        let (mut items, mut known) = (Vec::new(), Vec::<((usize, u32), Texels)>::new());
        let read = |(texture, layer)| block_on(replay.texels(texture, 0, layer, [x, y, 1, 1]));
        replay.run(run.pass, 0..0, [true, false]);
        for (nth, targets) in watched.iter().enumerate() {
            let places = || targets.iter().flat_map(|it| (it.layers[0]..it.layers[1]).map(|layer| (it.texture, layer)));
            for place in places() {
                if known.iter().all(|(other, _)| *other != place) {
                    known.push((place, read(place)?));
                }
            }
            replay.run(run.pass, nth..nth + 1, [false, false]);
            for (place, before) in known.iter_mut().filter(|it| places().any(|place| place == it.0)) {
                let (texture, layer) = *place;
                let (after, shape) = (read(*place)?, &self.head.frame.textures[texture]);
                let shown = |it: &Texels| it.values().flatten().take(channels(shape)).map(number).collect::<Value>();
                if after != *before {
                    items.push(json!({
                        "work": run.first + nth, "pass": run.number, "name": run.pass.name(),
                        "shader": self.head.shader_of(run.pass, nth), "texture": texture, "label": shape.name,
                        "layer": layer, "before": shown(before), "after": shown(&after),
                    }));
                }
                *before = after;
            }
        }
        replay.run(run.pass, 0..0, [false, true]);
        Ok(items)
    }
}
