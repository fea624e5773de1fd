//! `navigation map`.

use std::{collections::BTreeMap, path::PathBuf};

use oriel_core::{
    Result, Value, codes, json,
    math::{Vec2, Vec3, vec2},
};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};

use crate::session::{
    Session,
    drawing::{BLACK, Canvas, PALETTE, WHITE},
};

/// The picture's longer side, and the room round the map, in pixels.
const SIDE: f32 = 800.0;
const MARGIN: f32 = 24.0;
const MOST_NAMES: usize = 32;

/// Its surface and island, and its corners.
type Polygon = ([u32; 2], Vec<Vec3>);
/// Its name, place and route.
type Agent = (String, Vec3, Vec<Vec3>);

arguments!(Map {
    /// Where to save it; by default `.oriel/pictures/navigation.png`.
    out: Option<PathBuf> = Parameter::option("PNG", Kind::Path),
});

pub fn operations() -> Vec<Operation<Session>> {
    vec![
        Operation::new("navigation map", "Draws the navigation meshes from above, with agents and their routes.", map)
            .with_description(
                "+X is to the right and +Z down. The reply has the `picture`, the `bounds` in metres, and how many \
                 `polygons` and `islands` there are. Each island has a colour, and no agent can leave its own.",
            )
            .with_example("oriel navigation map --out map.png"),
    ]
}

fn map(session: &Session, Map { out }: Map) -> Result<Reply> {
    let (mut polygons, agents): (Vec<Polygon>, Vec<Agent>) =
        serde_json::from_value(session.ask("navigation plan", Value::Null)?)
            .map_err(|error| codes::RequestMalformed { reason: error.to_string() })?;
    let corners = || polygons.iter().flat_map(|polygon| polygon.1.iter().copied());
    let (least, most) = (corners().fold(Vec3::MAX, Vec3::min), corners().fold(Vec3::MIN, Vec3::max));
    let flat = |point: Vec3| vec2(point.x - least.x, point.z - least.z);
    let scale = (SIDE - 2.0 * MARGIN) / flat(most).max_element().max(1e-3);
    let size = flat(most) * scale + 2.0 * MARGIN;
    let pixel = |point: Vec3| (flat(point) * scale + MARGIN).clamp(Vec2::ZERO, size).to_array().map(|it| it as i64);
    let mut canvas = Canvas::new(size.x as u32, size.y as u32, WHITE);

    // An upper floor covers a lower one.
    polygons.sort_by(|a, b| a.1[0].y.total_cmp(&b.1[0].y));
    let mut islands = BTreeMap::new();
    for (island, corners) in &polygons {
        let count = islands.len();
        let color = PALETTE[*islands.entry(island).or_insert(count) % PALETTE.len()];
        let corners: Vec<_> = corners.iter().map(|&corner| pixel(corner)).collect();
        let edges = || corners.iter().copied().zip(corners.iter().copied().cycle().skip(1));
        let rows = || corners.iter().map(|corner| corner[1]);
        for y in rows().min().unwrap_or(0)..rows().max().unwrap_or(0) {
            let crossing = edges().filter(|(a, b)| (a[1] <= y) != (b[1] <= y));
            let ends: Vec<_> = crossing.map(|(a, b)| a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1])).collect();
            ends.windows(2).for_each(|ends| canvas.line([ends[0], y], [ends[1], y], color.map(|it| 190 + it / 4)));
        }
        edges().for_each(|(from, to)| canvas.line(from, to, color));
    }
    for (index, (name, place, route)) in agents.iter().enumerate() {
        let points: Vec<_> = [place].into_iter().chain(route).map(|&point| pixel(point)).collect();
        points.windows(2).for_each(|pair| canvas.line(pair[0], pair[1], BLACK));
        let [x, y] = points[0];
        canvas.frame([x - 3, y - 3, 7, 7], BLACK);
        if index < MOST_NAMES {
            canvas.text([x + 6, y + 6], name, BLACK, WHITE);
        }
    }
    let picture = session.save_picture(out, "navigation", &canvas.0)?;
    let bounds = [least, most].map(|corner| corner.to_array().map(|metres| (f64::from(metres) * 1e3).round() / 1e3));
    Ok(Reply::of(json!({ "picture": picture, "bounds": bounds, "polygons": polygons.len(), "islands": islands.len() })))
}
