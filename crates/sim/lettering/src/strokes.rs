//! The pieces of lines and points.
//!
//! Invariant: a segment's next piece is its other end, and the pieces around those two are where the line goes on to.

use oriel_assets::{Mesh, MeshPart, Topology};
use oriel_core::{Color, Handle, Result, math::Vec3};
use oriel_frame::marks::{Mark, Piece};

use crate::{
    LineCap, LineJoin, PointCloud, Polyline,
    kinds::{Kind, Shaping, invalid, is_finite, is_length, mark},
};

impl Kind for Polyline {
    const CALLED: &'static str = "Polyline";

    fn look(&self) -> Result<Mark, &'static str> {
        let style = [
            (self.through, Mark::THROUGH),
            (self.cap == LineCap::Round, Mark::ROUND_CAP),
            (self.cap == LineCap::Square, Mark::SQUARE_CAP),
            (self.join == LineJoin::Round, Mark::ROUND_JOIN),
            (self.join == LineJoin::Miter, Mark::MITER_JOIN),
        ];
        mark((self.width, self.unit), self.color, &style, &[(is_length(self.width), "a finite `width`, 0 or more")])
    }

    fn mesh(&self) -> Handle<Mesh> {
        self.mesh
    }

    fn shape(Shaping { world, entity, mesh, pieces, fault, .. }: &mut Shaping) -> Result<()> {
        let line = world.get::<Self>(*entity)?;
        match written(&line.points, &line.colors) {
            Some(points) => strip(pieces, points, line.closed),
            None => *fault = Some(invalid::<Self>(world, *entity, &wanted(&line.points, &line.colors))),
        }
        for part in parts(*mesh, Topology::Lines) {
            // Segments that follow on from each other are one line, with joins.
            let corners: Vec<_> = corners(part).collect();
            for run in corners.as_chunks::<2>().0.chunk_by(|one, next| one[1] == next[0]) {
                let is_closed = run[0][0] == run[run.len() - 1][1];
                strip(pieces, [run[0][0]].into_iter().chain(run.iter().map(|ends| ends[1])).collect(), is_closed);
            }
        }
        if mesh.is_some() && parts(*mesh, Topology::Lines).next().is_none() {
            *fault = Some(invalid::<Self>(world, *entity, "a `mesh` that has lines, or none"));
        }
        Ok(())
    }
}

impl Kind for PointCloud {
    const CALLED: &'static str = "PointCloud";

    fn look(&self) -> Result<Mark, &'static str> {
        let style = [(self.through, Mark::THROUGH), (self.round, Mark::ROUND_CAP), (!self.round, Mark::SQUARE_CAP)];
        mark((self.size, self.unit), self.color, &style, &[(is_length(self.size), "a finite `size`, 0 or more")])
    }

    fn mesh(&self) -> Handle<Mesh> {
        self.mesh
    }

    fn shape(Shaping { world, entity, mesh, pieces, fault, .. }: &mut Shaping) -> Result<()> {
        let cloud = world.get::<Self>(*entity)?;
        let points = written(&cloud.points, &cloud.colors);
        if points.is_none() {
            *fault = Some(invalid::<Self>(world, *entity, &wanted(&cloud.points, &cloud.colors)));
        } else if mesh.is_some() && parts(*mesh, Topology::Points).next().is_none() {
            *fault = Some(invalid::<Self>(world, *entity, "a `mesh` that has points, or none"));
        }
        let all = points.into_iter().flatten().chain(parts(*mesh, Topology::Points).flat_map(corners));
        pieces.extend(all.map(|piece| Piece { kind: Piece::POINT, ..piece }));
        Ok(())
    }
}

fn point(position: Vec3, color: Option<[f32; 4]>) -> Piece {
    Piece { place: position.extend(0.0).into(), value: color.unwrap_or([1.0; 4]), ..Piece::default() }
}

/// None if they make no sense.
fn written(points: &[Vec3], colors: &[Color]) -> Option<Vec<Piece>> {
    let is_sound = (colors.is_empty() || colors.len() == points.len())
        && points.iter().all(|point| point.is_finite())
        && colors.iter().all(|&color| is_finite(color));
    let all = points.iter().enumerate().map(|(at, &position)| point(position, colors.get(at).map(|&it| it.into())));
    is_sound.then(|| all.collect())
}

/// What those that make no sense should be.
#[cold]
fn wanted(points: &[Vec3], colors: &[Color]) -> String {
    match (points.len(), colors.len()) {
        (points, colors) if colors != 0 && colors != points => {
            format!("as many `colors` as its {points} `points`, or none, and not {colors}")
        }
        _ => "finite `points` and `colors`".into(),
    }
}

fn parts(mesh: Option<&Mesh>, topology: Topology) -> impl Iterator<Item = &MeshPart> {
    mesh.into_iter().flat_map(|mesh| &mesh.parts).filter(move |part| part.topology == topology)
}

fn corners(part: &MeshPart) -> impl Iterator<Item = Piece> {
    let corner = |at: usize| Some(point(*part.positions.get(at)?, part.colors.get(at).map(|&it| it.into())));
    part.indices.iter().filter_map(move |&at| corner(at as usize))
}

/// Adds one line.
fn strip(pieces: &mut Vec<Piece>, mut points: Vec<Piece>, is_closed: bool) {
    points.dedup_by_key(|point| point.place);
    if is_closed && points.len() > 1 && points[0].place == points[points.len() - 1].place {
        points.pop();
    }
    let (count, is_closed) = (points.len(), is_closed && points.len() > 2);
    if count < 2 {
        return;
    }
    pieces.extend(is_closed.then_some(points[count - 1]));
    pieces.extend(points.iter().enumerate().map(|(at, &point)| {
        let kind = if is_closed || at + 1 < count { Piece::SEGMENT } else { 0 };
        Piece { kind, span: [at > 0, at + 2 < count].map(|goes_on| u32::from(goes_on || is_closed)), ..point }
    }));
    pieces.extend(&points[..if is_closed { 2 } else { 0 }]);
}
