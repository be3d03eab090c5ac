//! Places around a goal for a group, in the shape that it has now.
//!
//! Each unit is offered the point that it would have if the whole group were slid to the goal. If
//! that is blocked, taken, or a long way round, it gets the nearest that is not. Units of a kind then
//! change places for as long as that shortens their lines, which leaves none that cross.

mod area;
mod taken;

use glam::Vec2;

use self::{
    area::Area,
    taken::{Size, Taken},
};
use super::free::Room;
use crate::{
    agent::AgentState,
    geometry::{Cell, cells_between},
    index::IndexedMap,
    map::Profile,
};

/// Places for discs are so many times their radii apart.
const ROOMINESS: f32 = 1.15;
/// A group keeps its shape if it reaches at most so many times as far as it would when packed.
const LOOSEST: f32 = 2.5;
/// The most pairs that are tried for a change of places.
const MOST_SWAPS: usize = 4_000_000;

/// One of a group.
pub(crate) struct Unit<'a> {
    pub agent: &'a AgentState,
    /// `None` for one that keeps to cells.
    pub radius: Option<f32>,
}

/// A cell, and for a disc its point.
pub(crate) type Place = (Cell, Vec2);

struct Member<'a> {
    unit: &'a Unit<'a>,
    profile: &'a Profile,
    size: Size,
    /// From its point to its middle.
    offset: Vec2,
    middle: Vec2,
    /// The number of the area that it is sent to.
    area: Option<usize>,
}

/// A place for each unit, or `None` if there is none that it could get to. The `goal` is a cell, and a point of its floor.
pub(crate) fn places(map: &IndexedMap, units: &[Unit], goal: Place) -> Vec<Option<Place>> {
    let mut members: Vec<_> = units.iter().map(|unit| Member::new(map, unit)).collect();
    let offsets = shape(&members, goal.1);
    let band = map.lattice().band() * map.lattice().floor(goal.0) as f32;
    let reach = offsets.iter().map(|it| it.length()).fold(0.0, f32::max) + 4.0;
    let count = (4.0 * reach * reach
        + 2.0 * members.iter().map(|it| 4.0 * it.size.half.powi(2)).sum::<f32>())
        as usize;

    // The widest choose first, and of equals those nearest to the middle.
    let mut order: Vec<_> = (0..members.len()).collect();
    order.sort_by(|&a, &b| {
        let nearer = offsets[a].length_squared().total_cmp(&offsets[b].length_squared());
        members[b].size.half.total_cmp(&members[a].size.half).then(nearer)
    });
    let (mut taken, mut areas) = (Taken::default(), Vec::new());
    let mut places = vec![None; members.len()];
    for nth in order {
        members[nth].area = members[nth].find_area(map, &mut areas, (goal.0, count));
        let (member, wish) = (&members[nth], goal.1 + offsets[nth]);
        places[nth] = member
            .area
            .and_then(|area| member.choose(map, &mut areas[area].1, &taken, (wish, band)));
        if let Some((cell, point)) = places[nth] {
            taken.add(member.spread(map, (cell, point)), member.size);
        }
    }
    uncross(&members, &mut places);
    places
}

/// Where each should be from the goal: as it is from the group's middle, but closer if they are
/// scattered, or are sent into their own midst.
fn shape(members: &[Member], goal: Vec2) -> Vec<Vec2> {
    let is_placed = |it: &&Member| it.unit.agent.progress.has_footing();
    let placed = members.iter().filter(is_placed).map(|it| it.middle);
    let middle = placed.clone().sum::<Vec2>() / placed.clone().count().max(1) as f32;
    let reach = placed.map(|it| it.distance(middle)).fold(1e-3, f32::max);
    let packed = (members.iter().map(|it| it.size.half.powi(2)).sum::<f32>() / 0.7).sqrt();
    let wanted = if goal.distance(middle) < reach { packed } else { LOOSEST * packed + 2.0 };
    // Those that touch now are given a little room.
    let scale = (wanted / reach).min(if reach < packed * ROOMINESS { ROOMINESS } else { 1.0 });
    members
        .iter()
        .map(|it| if is_placed(&it) { (it.middle - middle) * scale } else { Vec2::ZERO })
        .collect()
}

impl<'a> Member<'a> {
    fn new(map: &'a IndexedMap, unit: &'a Unit<'a>) -> Self {
        let (profile, point) = (unit.agent.profile(map), unit.agent.pose.point());
        let offset = map.shape().unit_offset(profile.size());
        let half = unit.radius.map_or(profile.size() as f32 / 2.0, |it| it * ROOMINESS);
        let point =
            if unit.radius.is_some() { point } else { map.cells().centre(unit.agent.cell()) };
        let size = Size { half, is_round: unit.radius.is_some() };
        Self {
            unit,
            profile,
            size,
            offset,
            middle: Vec2::new(point.x, point.y) + offset,
            area: None,
        }
    }

    /// Around the goal, or as near to it as this one can get. It shares one that it can get to.
    fn find_area(
        &self,
        map: &IndexedMap,
        known: &mut Vec<(&'a Profile, Area)>,
        (goal, count): (Cell, usize),
    ) -> Option<usize> {
        let (view, start) = (self.unit.agent.view(map), self.unit.agent.cell());
        let reaches = view.reach_from(map.start_node(&view, start).ok()?, true);
        let is_open = |cell| view.is_open(cell) && view.bounds().node(cell).is_some_and(&reaches);
        known.iter().position(|it| it.0 == self.profile && is_open(it.1.cells[0])).or_else(|| {
            let (_, closest) = view.cells().closest(
                map.bounds().clamp(goal),
                self.profile.floor_gap(),
                is_open,
            )?;
            known.push((self.profile, Area::new(&view, closest[0], count)));
            Some(known.len() - 1)
        })
    }

    /// Its middle at a place, with floors side by side.
    fn spread(&self, map: &IndexedMap, (cell, point): Place) -> Vec2 {
        point + self.offset + map.lattice().band() * map.lattice().floor(cell) as f32
    }

    fn choose(
        &self,
        map: &IndexedMap,
        area: &mut Area,
        taken: &Taken,
        (wish, band): (Vec2, Vec2),
    ) -> Option<Place> {
        let (room, shape) = (Room::new(map, self.unit.agent, self.unit.radius), map.shape());
        let centre = |cell| map.lattice().centre(cell).truncate();
        let wish = wish - self.offset;
        let is_free = |&place: &Place| taken.has_room(self.spread(map, place), self.size);
        let own = shape.cell_at(wish + band);
        let exact = area.is_direct(own).then(|| (own, room.fit(own, wish))).filter(is_free);
        exact.or_else(|| {
            let (parts, class) = (if self.size.is_round { 3 } else { 1 }, self.size.class());
            let spot = |cell, nth: u32| {
                let part = Cell::new((nth % parts) as i32, (nth / parts) as i32).as_vec2();
                (cell, room.fit(cell, centre(cell) + (part + 0.5) / parts as f32 - 0.5))
            };
            let nearest = |area: &mut Area, reach: i32| {
                let mut best: Option<(f32, Place)> = None;
                for cell in cells_between(own - reach, own + reach) {
                    let Some(ruled_out) = area.ruled_out(cell, class) else { continue };
                    for nth in 0..parts * parts {
                        if *ruled_out >> nth & 1 == 1 {
                            continue;
                        }
                        let place = spot(cell, nth);
                        let distance = place.1.distance_squared(wish);
                        if best.is_none_or(|it| distance < it.0) {
                            if is_free(&place) {
                                best = Some((distance, place));
                            } else {
                                *ruled_out |= 1 << nth;
                            }
                        }
                    }
                }
                best.map(|it| it.1)
            };
            let reaches = [1, 2 + (2.0 * self.size.half) as i32];
            reaches.into_iter().find_map(|reach| nearest(area, reach)).or_else(|| {
                area.first_with_room(class, |cell| {
                    (0..parts * parts).map(|nth| spot(cell, nth)).find(is_free)
                })
            })
        })
    }
}

/// Two lines that cross are longer than the two that join their ends the other way.
fn uncross(members: &[Member], places: &mut [Option<Place>]) {
    let (mut work, mut is_better) = (MOST_SWAPS, true);
    while std::mem::take(&mut is_better) {
        for (a, first) in members.iter().enumerate() {
            let Some(left) = work.checked_sub(a) else { return };
            work = left;
            for (b, second) in members[..a]
                .iter()
                .enumerate()
                .filter(|it| (it.1.size, it.1.area) == (first.size, first.area))
            {
                let Some(((_, to_a), (_, to_b))) = places[a].zip(places[b]) else { continue };
                let lengths = |a: Vec2, b: Vec2| {
                    (first.middle - first.offset).distance(a)
                        + (second.middle - second.offset).distance(b)
                };
                if lengths(to_b, to_a) < lengths(to_a, to_b) * (1.0 - 2e-6) {
                    places.swap(a, b);
                    is_better = true;
                }
            }
        }
    }
}
