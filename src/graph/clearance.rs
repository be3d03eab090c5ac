//! Clearance maps, for units wider than a cell.
//!
//! Such a unit moves like a small one on a map of its own, where each cell stands for the dearest
//! that the unit would cover there. So every engine serves it unchanged.

use crate::{
    geometry::Cell,
    map::{Cells, Profile, Terrain},
};

/// The unit's own map, which leaves out the cells where it would hang over the edge.
pub(super) fn map(profile: &Profile, cells: &Cells) -> Cells<'static> {
    let bounds = profile.footprint(cells.shape()).inset(cells.bounds);
    let mut own =
        Cells::new(bounds, bounds.cells().map(|at| dearest(profile, cells, at)).collect());
    own.lattice = cells.lattice;
    own
}

/// The dearest terrain under a unit.
pub(super) fn dearest(profile: &Profile, cells: &Cells, at: Cell) -> Terrain {
    let mut terrains =
        profile.footprint(cells.shape()).under(at).filter_map(|cell| cells.get(cell));
    let first = terrains.next().unwrap_or_default();
    let dearer =
        |a: Terrain, b: Terrain| a != b && profile.price_or_most(a) > profile.price_or_most(b);
    terrains.fold(first, |dearest, next| if dearer(next, dearest) { next } else { dearest })
}
