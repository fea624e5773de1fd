//! Where agents can walk.

use oriel_core::{Asset, math::Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    Cooked,
    cooked::{finite, plain, require},
};

/// Convex polygons that cover the places where an agent's middle can be, in the space of their `NavSurface`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NavMesh {
    /// Its polygons. There is at least one.
    #[doc(hidden)]
    pub polygons: Vec<NavPolygon>,
}

/// One polygon of a [`NavMesh`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NavPolygon {
    /// Its corners in order, and then more points of the ground within it.
    #[serde(with = "plain")]
    pub points: Vec<Vec3>,
    /// For each corner, the polygon that is past the edge from there to the next. None is a wall.
    pub neighbors: Vec<Option<u32>>,
    /// The ground, as triangles of `points`.
    pub triangles: Vec<[u8; 3]>,
}

impl Asset for NavMesh {
    const KIND: &'static str = "nav-mesh";
}

impl Cooked for NavMesh {
    const FORMAT: u32 = 1;

    fn check(&self) -> Result<(), String> {
        require(!self.polygons.is_empty(), "no polygon")?;
        self.polygons.iter().try_for_each(|NavPolygon { points, neighbors, triangles }| {
            require(finite(points), "a point that is not finite")?;
            require((3..=points.len()).contains(&neighbors.len()), "a polygon with too few corners")?;
            let are_polygons = neighbors.iter().flatten().all(|&other| (other as usize) < self.polygons.len());
            let are_points = triangles.as_flattened().iter().all(|&point| usize::from(point) < points.len());
            require(are_polygons && are_points, "an index that is out of range")
        })
    }
}
