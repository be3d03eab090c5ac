//! Cells, the moves between them and their lengths, apart from any map.

mod bounds;
mod connectivity;
mod cost;
mod footprint;
mod lattice;
mod layout;
pub(crate) mod line;
mod metric;
mod move_set;
mod moves;
mod shape;
mod step;

pub use self::{
    bounds::{Bounds, SizeError},
    cost::Cost,
    lattice::IntoCell,
    layout::{Floors, Layout, Plane, Rows},
    moves::{Corners, Moves, Offsets},
    shape::{Shape, Stagger},
    step::{Step, StepKind},
};
pub(crate) use self::{
    bounds::{Node, cells_between, ring_within, sample},
    connectivity::Connectivity,
    cost::{
        CUBE_DIAGONAL, DIAGONAL, HUNDREDTH, PARTS, PLAIN, STRAIGHT, gcd, multiple_of, price_of,
    },
    footprint::{Extent, Footprint},
    lattice::Lattice,
    metric::{Metric, UNWEIGHTED, cubic, squared_distance},
    move_set::{Move, MoveSet},
    moves::DIRECTIONS,
};

/// A column and a row. Wherever one is asked for, a pair such as `(3, -2)` will do.
#[doc(alias("tile", "node", "position"))]
pub type Cell = glam::IVec2;
