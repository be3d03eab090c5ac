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
    let footprint = profile.footprint(cells.shape());
    let (bounds, whole) = (footprint.inset(cells.bounds), cells.bounds.width() as usize);
    let (width, span) = (bounds.width() as usize, whole - bounds.width() as usize + 1);
    let (mut terrain, mut changes) = (Vec::with_capacity(bounds.area()), vec![false; whole]);
    for y in (0..bounds.height() as usize).take_while(|_| width > 0) {
        // Where no row under the unit changes, it finds what it found a cell before. That does not
        // hold if every other column is shifted.
        changes.fill(cells.shape().parity_mask().x != 0);
        for row in cells.terrain[y * whole..].chunks(whole).take(span) {
            for ((changes, a), b) in changes[1..].iter_mut().zip(row).zip(&row[1..]) {
                *changes |= a != b;
            }
        }
        let (mut last, mut asks_until) = (Terrain::GROUND, span);
        for x in 0..width {
            if changes[x + span - 1] {
                asks_until = x + span;
            }
            if x < asks_until {
                last = dearest(profile, cells, bounds.min() + Cell::new(x as i32, y as i32));
            }
            terrain.push(last);
        }
    }
    let mut own = Cells::new(bounds, terrain);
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
