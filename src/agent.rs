//! One agent, apart from any ECS: what it wants, how far along its route it is, and where it is drawn.
//!
//! The three are [`Intent`], [`Progress`] and [`Pose`]. Each states what always holds of it, and the
//! fields that this rests on are private to the layer. The route itself is kept by the caller.

mod commitment;
mod crossing;
mod cursor;
mod digging;
mod edits;
mod given_route;
mod impact;
mod intent;
mod pose;
mod progress;
mod requests;
#[cfg(all(plugin, feature = "serde"))]
mod saved;
mod stride;
mod turning;
mod walking;

use glam::Vec2;

pub use self::intent::Status;
use self::pose::Trail;
pub(crate) use self::{
    crossing::{Hold, handed_over},
    digging::MapBefore,
    edits::{EditReview, Reaction},
    intent::{Destination, Intent, SearchOptions},
    pose::{Point, Pose},
    progress::{Detour, Progress, WayChange},
    requests::{Answer, RequestQueue},
    stride::Stride,
    walking::{Movement, Permit},
};
#[cfg(all(plugin, feature = "serde"))]
pub(crate) use self::{saved::SavedPlace, walking::NUDGE};
use crate::{
    geometry::Cell,
    index::{IndexedMap, ViewRef},
    map::Profile,
    route::{NoRoute, Route},
};

/// What the caller knows an agent by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AgentId(pub u64);

#[derive(Clone, Debug, Default)]
#[cfg_attr(plugin, derive(bevy_reflect::Reflect), reflect(Clone))]
// What every tick reads comes first, and so shares a few cache lines.
#[repr(C)]
pub(crate) struct AgentState {
    /// Its number in its grid's crowd, if it is solid. The crowd checks it before use.
    #[cfg_attr(plugin, reflect(ignore))]
    pub slot: Option<u32>,
    /// Of two agents that tie, the one with the lower goes first.
    #[cfg_attr(plugin, reflect(ignore))]
    pub order: u64,
    #[cfg_attr(plugin, reflect(ignore))]
    pub pose: Pose,
    pub progress: Progress,
    pub intent: Intent,
}

impl AgentState {
    #[inline]
    pub fn cell(&self) -> Cell {
        self.progress.cell
    }

    #[inline]
    pub fn status(&self) -> Status {
        self.intent.status
    }

    /// Its own profile, or else the map's.
    #[inline]
    pub fn profile<'a>(&'a self, map: &'a IndexedMap) -> &'a Profile {
        self.intent.options.profile.as_ref().unwrap_or(map.profile())
    }

    #[inline]
    pub fn view<'a>(&self, map: &'a IndexedMap) -> ViewRef<'a> {
        map.view(self.intent.options.profile.as_ref())
    }

    fn can_stand(&self, map: &IndexedMap, cell: Cell) -> bool {
        map.can_stand(cell, self.profile(map))
    }

    /// Looks again at whether it can stand where it is, as it must after a change of profile.
    pub fn check_footing(&mut self, map: &IndexedMap) {
        (self.progress.has_footing, self.progress.is_buried) =
            (self.can_stand(map, self.cell()), false);
    }

    /// Puts it at rest at a point of a cell, off any route.
    pub fn stand(&mut self, map: &IndexedMap, cell: Cell, point: Point) {
        (self.progress.cell, self.progress.stride, self.pose.trail) =
            (cell, None, Trail::at(point));
        self.progress.leave_route();
        self.check_footing(map);
    }

    /// Moves it to the centre of a cell at once, to set out again from there, or to be dug out.
    pub fn displace(&mut self, id: AgentId, map: &IndexedMap, to: Cell, queue: &mut RequestQueue) {
        self.stand(map, to, map.cells().centre(to));
        self.progress.is_buried = !self.progress.has_footing;
        queue.ask(id, self);
    }

    /// Has it plan afresh, since it may have missed edits, and its turn to search. If one buried it,
    /// it is put on the nearest open cell, and this tells where it was.
    pub fn resume(
        &mut self,
        id: AgentId,
        map: &IndexedMap,
        queue: &mut RequestQueue,
    ) -> Option<Cell> {
        let had_footing = self.progress.has_footing;
        if let Some(stride) = self.progress.stride.filter(|it| it.hold != Hold::Given)
            && let Some(step) = stride.step.filter(|&it| self.view(map).cost_of(it).is_none())
        {
            let is_leaving = stride.fraction() < 0.5 || stride.teleports;
            let goes_back =
                self.can_stand(map, step.from) && (is_leaving || !self.can_stand(map, step.to));
            self.stand(map, if goes_back { step.from } else { step.to }, self.pose.point());
        }
        self.withdraw();
        self.replan(id, queue);
        let (cell, can_stand) = (self.cell(), self.can_stand(map, self.cell()));
        self.progress.has_footing = can_stand;
        self.progress.is_buried &= !can_stand;
        let exit =
            (had_footing && !can_stand).then(|| map.nearest_open(cell, self.profile(map)))??;
        self.displace(id, map, exit, queue);
        Some(cell)
    }

    /// Leaves its route, and asks for another.
    pub fn replan(&mut self, id: AgentId, queue: &mut RequestQueue) {
        self.progress.leave_route();
        queue.ask(id, self);
    }

    /// Tells once of the cell that it was buried in, if it has just been dug out.
    pub fn take_burial(&mut self) -> Option<Cell> {
        let cell = self.cell();
        self.progress.dug_out.take_if(|&mut [_, to]| to == cell).map(|[from, _]| from)
    }

    /// Puts one who has just been dug out back where it was buried, to wait for room at its way out.
    pub fn bury_again(
        &mut self,
        id: AgentId,
        map: &IndexedMap,
        at: Cell,
        queue: &mut RequestQueue,
    ) {
        let exit = self.cell();
        self.displace(id, map, at, queue);
        self.progress.dug_out = Some([at, exit]);
    }

    /// Where one who was [buried again](Self::bury_again) would come out.
    #[inline]
    pub fn way_out(&self, map: &IndexedMap) -> Option<Cell> {
        let [from, exit] = self.progress.dug_out.filter(|_| self.progress.is_buried)?;
        (from == self.cell() && self.can_stand(map, exit)).then_some(exit)
    }

    /// Whether it stands still for a search.
    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.status() == Status::Searching
    }

    #[inline]
    pub fn has_valid_route(&self) -> bool {
        self.status() == Status::Following && self.progress.is_valid
    }

    /// Whether it has taken, or begun, the last step of a route that still holds.
    #[inline]
    pub fn has_finished(&self, route: &Route) -> bool {
        self.has_valid_route() && self.progress.cursor.is_at_end(route)
    }

    /// Whether its cell is as near as it asked to the goal of a route.
    pub fn is_in_range(&self, map: &IndexedMap, route: &Route) -> bool {
        self.intent.destination.iter().any(|it| {
            it.approach.is_met(&self.view(map), self.cell(), it.goals.target_at(route.aim))
        })
    }

    /// Whether the route that it has finished has brought it as near as it asked.
    pub fn has_reached(&self, map: &IndexedMap, route: &Route) -> bool {
        if self.progress.is_gathering() { self.is_in_range(map, route) } else { route.reaches }
    }

    /// Has one that walks freely end at an exact point of its goal's cell.
    pub fn set_spot(&mut self, spot: Option<Vec2>) {
        if std::mem::replace(&mut self.intent.spot, spot) != spot {
            self.progress.note_change(WayChange::SetOff);
        }
    }

    /// Forgets its destination and its route. It still finishes the step that it is taking.
    pub fn stop(&mut self) {
        (self.intent.destination, self.intent.status) = (None, Status::Idle);
        self.progress.drop_route();
    }

    /// Drops its route, and waits for an edit that helps.
    pub fn fail(&mut self, reason: NoRoute) {
        (self.intent.status, self.progress.is_valid) = (Status::Failed(reason), false);
        self.progress.drop_route();
    }
}
