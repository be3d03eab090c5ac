//! Moves an agent by one tick.

use glam::{Vec2, Vec4Swizzles};

use super::{AgentState, Hold, Point, Stride, pose::Trail};
use crate::{
    geometry::{Cell, Cost, Step, StepKind},
    index::IndexedMap,
    map::LinkKind,
    route::Route,
};

/// How many steps of its route an agent that the game moves may skip in one tick, and still be on it.
const MOST_SKIPPED: usize = 32;

/// A move by the game of so many cells, or more, is a teleport.
pub(crate) const NUDGE: f32 = 0.25;

/// What holds a solid agent back.
pub(crate) trait Permit {
    /// How much of a stride may be done by the end of the tick.
    fn reach(&self, stride: &Stride) -> u64;

    /// Has the agent take whichever step it may, on its route or not.
    fn take_step(
        &mut self,
        agent: &mut AgentState,
        map: &IndexedMap,
        route: Option<&Route>,
    ) -> Option<(Step, Cost)>;
}

/// One agent's move in one tick.
pub(crate) struct Movement<'a, P> {
    pub map: &'a IndexedMap,
    pub route: Option<&'a Route>,
    /// How much cost it may still cover.
    pub allowance: u64,
    pub terrain_sets_pace: bool,
    /// How many more steps it may begin, if they are counted.
    pub steps_left: Option<u32>,
    pub permit: Option<&'a mut P>,
}

impl<P: Permit> Movement<'_, P> {
    /// `took_link` is told of each link that the agent comes out of.
    #[inline]
    pub fn run(&mut self, agent: &mut AgentState, took_link: impl FnMut(Step, LinkKind)) {
        agent.pose.begin_tick();
        self.go_on(agent, took_link);
    }

    /// Takes one step, from wherever the agent is in its cell to the centre of the next.
    pub fn run_one(&mut self, agent: &mut AgentState, took_link: impl FnMut(Step, LinkKind)) {
        if let Some(route) = self.route.take()
            && agent.progress.stride.is_none()
            && self.allowance > 0
            && !agent.is_waiting()
            && let Some(step) = agent.progress.take_step(&agent.view(self.map), route)
        {
            agent.progress.stride = Some(self.stride_for(agent, step, None));
        }
        self.go_on(agent, took_link);
    }

    #[inline]
    fn go_on(&mut self, agent: &mut AgentState, mut took_link: impl FnMut(Step, LinkKind)) {
        while let Some(mut stride) =
            agent.progress.stride.take().or_else(|| self.next_stride(agent))
        {
            let reach = self.permit.as_ref().map_or(stride.total, |permit| permit.reach(&stride));
            match stride.hold {
                Hold::Pending(kind) if reach == stride.total => stride.hold = Hold::Due(kind),
                Hold::Landed => (stride.done, stride.hold) = (stride.total, Hold::None),
                _ => {}
            }
            if stride.hold != Hold::None {
                agent.progress.stride = Some(stride);
                break;
            }
            let spent = self.allowance.min(reach.saturating_sub(stride.done));
            stride.done += spent;
            self.allowance -= spent;
            if stride.done < stride.total {
                (agent.pose.trail.to, agent.progress.stride) = (stride.point(), Some(stride));
                break;
            }
            if stride.teleports {
                agent.pose.trail = Trail::at(stride.ends[1]);
            } else {
                agent.pose.trail.pass(stride.ends[1]);
            }
            if let Some((step, kind)) = stride.step.zip(stride.link) {
                took_link(step, kind);
            }
        }
    }

    fn next_stride(&mut self, agent: &mut AgentState) -> Option<Stride> {
        let (route, is_solid) = (self.route, self.permit.is_some());
        if route.is_none() && !is_solid {
            return None;
        }
        let (point, centre) = (agent.pose.point(), self.map.cells().centre(agent.cell()));
        // A smoothed route passes through cells off their centres, and can go on from anywhere.
        let smoothed = route.filter(|route| !route.waypoints.is_empty() && !is_solid);
        if point != centre
            && smoothed.and_then(|_| agent.progress.next_step(self.map.lattice(), route)).is_none()
        {
            return Some(Stride::new(None, [point, centre], time_between(point, centre)));
        }
        if self.allowance == 0 || (agent.is_waiting() && !is_solid) || self.steps_left == Some(0) {
            return None;
        }
        let (step, cost) = match &mut self.permit {
            Some(permit) => permit.take_step(agent, self.map, route)?,
            None => agent.progress.take_step(&agent.view(self.map), route?)?,
        };
        if let Some(steps_left) = &mut self.steps_left {
            *steps_left -= 1;
            agent.progress.is_on_last_step = *steps_left == 0;
        }
        Some(self.stride_for(agent, (step, cost), smoothed))
    }

    #[inline]
    fn stride_for(
        &self,
        agent: &AgentState,
        (step, cost): (Step, Cost),
        smoothed: Option<&Route>,
    ) -> Stride {
        let (lattice, centre) = (self.map.lattice(), self.map.cells().centre(step.to));
        let point = agent.pose.point();
        let to = smoothed.map_or(centre, |route| {
            centre + agent.progress.aside_on(route).extend(0.0).extend(0.0)
        });
        let time = |by_terrain| {
            Stride::time_of(lattice, step, by_terrain, || Some(cost))
                .unwrap_or_else(|| time_between(point, to).max(1))
        };
        let total = time(self.terrain_sets_pace);
        let total = match smoothed.filter(|_| step.kind == StepKind::Walk) {
            Some(_) => {
                (u128::from(total) * u128::from(time_between(point, to)) / u128::from(time(false)))
                    as u64
            }
            None => total,
        };
        let stride = Stride::new(Some(step), [point, to], total);
        let is_ordinary = step.kind != StepKind::Link && !agent.profile(self.map).has_crossings();
        if is_ordinary { stride } else { stride.crossing(&agent.view(self.map), step) }
    }
}

#[inline]
fn time_between(from: Point, to: Point) -> u64 {
    (from.truncate().distance(to.truncate()) * Cost::STEP.0 as f32) as u64
}

impl AgentState {
    /// Has one that the game has moved walk on from there. `false` if it is at rest, or that is too far.
    pub fn nudge(&mut self, map: &IndexedMap, by: Vec2) -> bool {
        let offset = by.extend(0.0).extend(0.0);
        if self.intent.options.is_free
            && self.progress.stride.is_none()
            && self.progress.has_footing
            && by.length() < NUDGE
        {
            (self.pose.shove, self.pose.shown) = (self.pose.shove + by, self.pose.shown + offset);
            return true;
        }
        let (point, centre) = (self.pose.point() + offset, map.cells().centre(self.cell()));
        let walks_on = by.length() < NUDGE
            && match &mut self.progress.stride {
                Some(stride) => stride.through(point.xy()).map(|it| *stride = it).is_some(),
                None => !self.intent.is_idle() && (point - centre).xy().abs().max_element() < 0.5,
            };
        if walks_on {
            self.pose.trail = Trail::at(self.progress.stride.map_or(point, |it| it.point()));
            self.pose.shown += offset;
        }
        walks_on
    }

    /// Follows an agent that the game has moved to a point of a cell. `false` if it has left its route.
    pub fn keep_up(
        &mut self,
        map: &IndexedMap,
        route: Option<&Route>,
        cell: Cell,
        point: Point,
    ) -> bool {
        let is_on_route = cell == self.cell()
            || route
                .is_some_and(|it| self.skip_along(map, it, cell) || self.is_passing(map, it, cell));
        if is_on_route {
            (self.pose.trail, self.progress.stride) = (Trail::at(point), None);
        }
        is_on_route
    }

    /// Puts it on a cell that is a little further along its route. `false` if that is not.
    pub fn skip_along(&mut self, map: &IndexedMap, route: &Route, cell: Cell) -> bool {
        let (view, mut probe) = (self.view(map), self.progress.clone());
        let steps = std::iter::from_fn(|| probe.take_step(&view, route));
        let is_ahead = steps.take(MOST_SKIPPED).any(|(step, _)| step.to == cell);
        if is_ahead {
            self.progress = probe;
        }
        is_ahead
    }

    /// A diagonal brushes the cells beside it, and a leap passes over others.
    fn is_passing(&self, map: &IndexedMap, route: &Route, cell: Cell) -> bool {
        let next = self
            .progress
            .next_step(route.lattice, Some(route))
            .filter(|step| step.kind != StepKind::Link);
        let place = |cell| map.lattice().to_3d(cell);
        next.map(|step| [step.from, step.to].map(place))
            .is_some_and(|[from, to]| place(cell) == place(cell).clamp(from.min(to), from.max(to)))
    }
}
