//! The places that a group will fill around its goal, and which of them is the deepest.

use glam::I64Vec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Crowd, cell_search::CellSearch, holders::Hold, mover::Mover};
use crate::{
    agent::Destination,
    crowd::pibt::AgentIndex,
    geometry::{Cell, cells_between},
};

/// How many cells are searched for places in range, besides some for each agent.
const MOST_CELLS: usize = 16_384;
/// A place beyond a gap so narrow counts as so many steps further off. That keeps a group in its room.
const DOOR: (i32, u64) = (3, 12);
/// Distances are in so many parts of a step.
const PARTS: u64 = 16;

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub cell: Cell,
    /// The goal that it is near enough to, if any.
    pub goal: Option<Cell>,
    /// The moves to it from where the group comes in.
    pub depth: u32,
}

#[derive(Clone, Default)]
pub(super) struct Area {
    /// The deepest is the last.
    pub places: Vec<Place>,
    /// The most moves from the end of a route to any of them.
    pub radius: u32,
    /// One that is making for a cell in range, which it may yet leave again.
    pub awaited: Option<AgentIndex>,
    pub effort: u64,
}

#[derive(Default)]
struct InRange {
    /// Each free cell, and the goal that it is near.
    free: FxHashMap<Cell, Cell>,
    awaited: Option<AgentIndex>,
    looked: usize,
}

impl Crowd {
    /// Whether nobody has a claim to the cells that an agent would cover, or will not leave them.
    pub(super) fn is_free(&self, place: (AgentIndex, Cell)) -> bool {
        self.find(place, Hold::Claimed, Some).is_none() && !self.is_taken(place)
    }

    /// Looks at so many cells near an agent's goals, its own `aim` first.
    fn list_in_range(
        &self,
        who: AgentIndex,
        mover: &Mover,
        (aim, Destination { goals, approach }): (Cell, &Destination),
        most: usize,
    ) -> InRange {
        let (view, mut found) = (&*mover.view, InRange::default());
        let others = goals.targets().filter(|it| it.cell != aim);
        let reaches = mover.reach_from(self[who].way.start);
        for target in std::iter::once(goals.target_at(aim)).chain(others) {
            let [min, max] = approach.cells_box(view, target);
            let [min, max] = [min.max(target.cell - 64), max.min(target.cell + 64)];
            for at in cells_between(min, max).take(most - found.looked) {
                found.looked += 1;
                let suits = mover.allows(at) && approach.is_met(view, at, target) && reaches(at);
                if suits && !self.is_taken((who, at)) {
                    match self.find((who, at), Hold::Claimed, Some) {
                        Some(claimer) => found.awaited = Some(claimer),
                        None => _ = found.free.entry(at).or_insert(target.cell),
                    }
                }
            }
        }
        found
    }

    /// Places for a group whose first is `who`. While any place in range may yet be left, it lists no others.
    pub(super) fn find_area(
        &self,
        group: &[AgentIndex],
        mover: &Mover,
        (aim, destination): (Cell, &Destination),
    ) -> Area {
        let (who, view, shape) = (group[0], &*mover.view, self.lattice.shape);
        let footprint = self[who].footprint;
        let is_free = |at| self.is_free((who, at));
        let limit = MOST_CELLS + 16 * group.len();
        let InRange { free: in_range, awaited, looked } =
            self.list_in_range(who, mover, (aim, destination), limit);
        let own = destination.goals.target_at(aim);
        let is_met = |at, target| destination.approach.is_met(view, at, target);
        let goal_of = |at| in_range.get(&at).copied().or_else(|| is_met(at, own).then_some(aim));

        // It spreads from where each route ends, or meets one there that will not make way.
        let last_free = |&other: &AgentIndex| {
            let way = &self[other].way;
            let last = (way.steps.saturating_sub(8)..=way.steps).rev();
            let mut cells = last.filter_map(|steps| way.cell_after(shape, steps as usize));
            cells.find(|&at| self.fixed_on((who, at)).is_none()).unwrap_or(way.start)
        };
        let mut search = CellSearch::from_all(group.iter().map(last_free));
        let centre = self.bounds.clamp(aim);
        let is_gap = |at: Cell| {
            let run = |way| {
                (1..=DOOR.0).take_while(|&it| view.is_open(shape.shift(at, way * it))).count()
            };
            [Cell::X, Cell::Y].iter().any(|&way| run(way) + run(-way) < DOOR.0 as usize)
        };
        // The low byte of a rank counts doors, so that it can be told from the distance.
        let measure = |before: u64, [from, to]: [Cell; 2]| {
            self.fixed_on((who, to)).is_none().then(|| {
                let doors = (before & 0xff) + u64::from(is_gap(to) && !is_gap(from));
                let distance = (view.crow_flight(to, centre).min(1 << 40) * PARTS * PARTS).isqrt();
                match goal_of(to) {
                    Some(_) => before & 0xff,
                    None => {
                        ((distance + doors * DOOR.1 * PARTS + 1) << 8 | doors.min(0xff)).max(before)
                    }
                }
            })
        };
        let (mut met, mut rest, mut flooded) = (Vec::new(), Vec::new(), FxHashSet::default());
        let (mut covered, mut found) = (FxHashSet::default(), 0);
        let wanted = if awaited.is_some() { 0 } else { group.len() };
        while met.len() < group.len()
            && (met.len() + rest.len() < wanted
                || (found < in_range.len() && flooded.len() < limit))
            && let Some(cell) = search.next_by(mover, &measure)
        {
            flooded.insert(cell);
            found += usize::from(in_range.contains_key(&cell));
            let goal = goal_of(cell);
            let is_needed = goal.is_some() || met.len() + rest.len() < wanted;
            if is_needed && is_free(cell) && footprint.all(cell, |it| !covered.contains(&it)) {
                covered.extend(footprint.under(cell));
                let place = Place { cell, goal, depth: 0 };
                if goal.is_some() { &mut met } else { &mut rest }.push(place);
            }
        }
        let mut places = if met.is_empty() { rest } else { met };
        let radius = places.iter().map(|place| search.moves_to(place.cell)).max().unwrap_or(0);

        let entrance = |&other: &AgentIndex| {
            let way = &self[other].way;
            let mut ahead = way.moves(shape).map(|it| it.1);
            ahead.find(|it| flooded.contains(it)).filter(|_| !flooded.contains(&way.start))
        };
        let mut entrances: Vec<_> = group.iter().filter_map(entrance).collect();
        if entrances.is_empty() {
            entrances.extend(group.last().map(|&last| self[last].way.start));
        }
        if places.iter().all(|place| place.goal.is_none()) {
            // Traffic fans routes out round a goal, but most come from the middle of the fan.
            let sum: I64Vec2 = entrances.iter().map(|it| it.as_i64vec2()).sum();
            let middle = (sum / entrances.len() as i64).as_ivec2();
            entrances.sort_by_key(|&it| view.crow_flight(it, middle));
            entrances.truncate(entrances.len().div_ceil(3));
        }
        let mut search = CellSearch::from_all(entrances);
        while search.next(mover, |it| flooded.contains(&it).then_some(0)).is_some() {}
        for place in &mut places {
            place.depth = search.moves_to(place.cell);
        }
        places.sort_by_key(|place| place.depth);
        let walked: u64 = group.iter().map(|&it| u64::from(self[it].way.steps)).sum();
        Area {
            places,
            radius,
            awaited,
            effort: (looked + self.members.len() / 4) as u64
                + 16 * flooded.len() as u64
                + walked / 2,
        }
    }
}
