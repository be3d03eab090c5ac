//! Finds a disc a way round those that will not make way.

use std::sync::Arc;

use super::{FreeCrowd, Walker, flat};
use crate::{
    agent::WayChange,
    geometry::{Cell, cells_between},
    index::IndexedMap,
    query::Query,
    route::{Route, legs},
};

/// It goes round those within so many cells of it, and any that it was going round already.
const RANGE: f32 = 12.0;
const MOST_SHUNNED: usize = 512;

impl FreeCrowd {
    /// Whether an agent should look for another way.
    #[inline]
    pub fn is_blocked(&self, number: usize, walker: &Walker) -> bool {
        let trip = &walker.disc.memory.trip;
        self.bodies[number].hindrance.by_fixed && trip.stall.held_up > 1.0 + trip.next_detour
    }

    /// The caller must give the agent any route that this finds. It tries ever more rarely.
    pub fn find_detour(
        &self,
        number: usize,
        walker: &mut Walker,
        map: &IndexedMap,
        work: &mut u64,
    ) -> Option<Route> {
        let route = walker.route.filter(|_| *work > 0 && walker.state.has_valid_route())?;
        let (body, own, memory) =
            (&self.bodies[number], walker.state.cell(), &mut walker.disc.memory);
        memory.trip.next_detour = 2.0 * memory.trip.stall.held_up;
        let band = map.lattice().band() * body.floor as f32 - memory.course.offset;
        let mut shunned = memory
            .shunned
            .as_deref()
            .filter(|it| it.len() < MOST_SHUNNED / 2)
            .unwrap_or_default()
            .to_vec();
        self.neighbours.around((body.middle, body.floor), RANGE, |_, other| {
            if other.middle.distance(body.middle) < RANGE
                && self.bodies[other.number as usize].is_fixed_for(body)
                && self.bodies[other.number as usize].order != body.order
            {
                let (middle, touch) =
                    (map.shape().cell_at(other.middle + band), body.radius + other.radius);
                let reach = Cell::splat((1.2 * touch) as i32 + 1);
                let is_covered = |&cell: &Cell| {
                    let centre = flat(map.cells().centre(cell)) + memory.course.offset;
                    cell != own && (cell == middle || centre.distance(other.middle) < touch)
                };
                shunned.extend(cells_between(middle - reach, middle + reach).filter(is_covered));
            }
            shunned.len() > MOST_SHUNNED
        });
        shunned.sort_unstable_by_key(Cell::to_array);
        shunned.dedup();
        let mut request = walker.state.request()?;
        shunned.retain(|cell| !request.goals().contains(cell));
        request.avoided = Some(request.avoided().iter().chain(&shunned).copied().collect());
        let found = Query::default().advance(map, &request, &mut (), work).ok()??;
        let view = walker.state.view(map);
        let [bare, _] = legs::costs(&view, own, found.legs.iter().copied(), |_| true)
            .filter(|_| found.reaches || !route.reaches)?;
        walker.state.progress.reroute(&found, view.prices.cost(bare));
        walker.state.progress.note_change(WayChange::Revised);
        memory.trip.stall.note_other_way();
        memory.shunned = Some(Arc::from(shunned));
        Some(Route { shortest: false, ..found })
    }
}
