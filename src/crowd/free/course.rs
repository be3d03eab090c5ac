//! Keeps a disc's route beginning at its cell, and picks the point that it heads for.

use glam::Vec2;

use super::{
    Setting, Walker, flat,
    traffic::Passage,
    walls::{self, Ground, Outline, Walls},
};
use crate::{
    agent::{AgentState, Detour},
    geometry::{Cell, Cost, Moves, Step, line},
    route::{Leg, Route, legs},
};

/// How many steps of its route it looks along.
const AHEAD: usize = 8;

/// What holds until it enters another cell, or its route changes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Course {
    pub walls: Walls,
    /// The disc's, which the rest go by.
    pub radius: f32,
    /// How far its point keeps from them.
    pub clearance: f32,
    /// From its point to its middle.
    pub offset: Vec2,
    /// How much quicker the ground is than plain ground.
    pub pace: f32,
    pub aim: Option<Aim>,
    /// The furthest of its route that it has looked at.
    pub ahead: Passage,
    /// For how many steps' time it has held.
    pub age: f32,
    /// The way that it was to go, if that was clear for as far as it looked.
    clear_way: Option<Vec2>,
}

impl Course {
    /// Whether it may enter another cell without looking again, since it has kept to a clear line.
    #[inline]
    pub fn holds_at(&self, point: Vec2) -> bool {
        self.clear_way
            .zip(self.aim)
            .is_some_and(|(way, aim)| way.perp_dot(aim.point - point).abs() < 0.25)
    }

    #[inline]
    pub fn is_outdated(&self) -> bool {
        self.age > if self.clear_way.is_some() { 4.5 } else { 2.0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    pub point: Vec2,
    pub kind: AimKind,
    /// One that it must go round on the way.
    pub post: Option<Vec2>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AimKind {
    /// It will have another before it gets there.
    Passing,
    /// There it takes a step that is not [free](super::walls).
    Crossing,
    /// There its route ends.
    End,
}

/// An agent's cell, and those that the free steps ahead of it lead to.
struct Ahead {
    cells: [Cell; AHEAD + 1],
    steps: usize,
    /// What comes after the last.
    then: AimKind,
    /// The price of the dearest.
    dearest: u64,
}

impl Ahead {
    fn of(agent: &AgentState, route: &Route, ground: &Ground) -> Self {
        let cell = agent.cell();
        let mut ahead = Self { cells: [cell; AHEAD + 1], steps: 0, then: AimKind::End, dearest: 0 };
        for step in legs::steps(route.lattice, cell, agent.progress.legs_ahead(Some(route))) {
            if ahead.steps == AHEAD || !ground.is_free(step) {
                ahead.then =
                    if ahead.steps == AHEAD { AimKind::Passing } else { AimKind::Crossing };
                break;
            }
            ahead.steps += 1;
            ahead.cells[ahead.steps] = step.to;
            ahead.dearest = ahead.dearest.max(ground.view.full_price(step.to));
        }
        ahead
    }

    /// Some of its cells' numbers, from the furthest to the nearest.
    fn samples(&self) -> impl Iterator<Item = usize> + use<> {
        std::iter::successors(Some(self.steps), |&nth| (nth > 0).then_some(nth / 2))
    }

    /// A short cut may cross no dearer ground than the route does, nor any that it goes round.
    #[inline]
    fn admits(&self, ground: &Ground, shunned: &[Cell], cell: Cell) -> bool {
        (ground.view.full_price(cell) <= self.dearest || self.cells.contains(&cell))
            && !shunned.contains(&cell)
    }
}

impl Walker<'_> {
    /// Looks again at the cell that it is on.
    pub(super) fn survey(&mut self, outline: &Outline, setting: &Setting) {
        let ground = Ground::new(setting.map, outline, self.state);
        let (view, cell, course) = (&ground.view, self.state.cell(), &mut self.disc.memory.course);
        let (size, shape) = (view.profile.size(), view.shape());
        (course.walls, course.radius) = (ground.walls(cell), self.limits.radius);
        course.clearance = walls::clearance(self.limits.radius, size, shape);
        course.offset = shape.unit_offset(size);
        let cost =
            view.prices.cost(view.price(cell) * view.moves.scale() * crate::geometry::STRAIGHT);
        course.pace = Cost::STEP.0 as f32 / cost.0.max(1) as f32;
    }

    /// Heads for the furthest point of its route that it has a clear way to.
    pub(super) fn take_aim(&mut self, outline: &Outline, setting: &Setting) {
        let (state, memory) = (&*self.state, &mut self.disc.memory);
        (memory.course.aim, memory.course.clear_way, memory.course.age) = (None, None, 0.0);
        let Some(route) = self.route.filter(|_| state.progress.is_on_route()) else { return };
        let (ground, clearance) =
            (Ground::new(setting.map, outline, state), memory.course.clearance);
        let (ahead, from) = (Ahead::of(state, route, &ground), flat(state.pose.point()));
        let shunned = memory.shunned.as_deref().unwrap_or_default();
        let [half, point] =
            [ahead.steps / 2, ahead.steps].map(|nth| ground.centre(ahead.cells[nth]));
        memory.course.ahead = Passage { point, way: (point - half).normalize_or_zero() };
        let sweep = |point: Vec2, kind, reach: f32| {
            let (way, length) = (point - from).normalize_and_length();
            let enters = |cell| ahead.admits(&ground, shunned, cell);
            let post = ground.sweep(
                (state.cell(), from),
                (way, length.min(reach) - 0.01),
                clearance,
                enters,
            )?;
            Some(Aim { point, kind, post })
        };
        let end_in = |cell: Cell| {
            let spot = state.intent.spot().filter(|_| cell == route.aim);
            spot.map_or(ground.centre(cell), |it| ground.fit(cell, it, clearance))
        };
        let toward = |nth: usize| {
            let (cell, kind) =
                (ahead.cells[nth], if nth == ahead.steps { ahead.then } else { AimKind::Passing });
            sweep(
                if kind == AimKind::End { end_in(cell) } else { ground.centre(cell) },
                kind,
                f32::MAX,
            )
        };

        // The straight lines of a smoothed route reach further than it looks.
        let mut waypoints = state.progress.waypoints_ahead(route).iter().copied().peekable();
        let turns =
            (1..=ahead.steps).filter(|&nth| waypoints.next_if_eq(&ahead.cells[nth]).is_some());
        let turns = turns.fold(0_u16, |bits, nth| bits | 1 << nth);
        let far = waypoints.next().filter(|_| ahead.then == AimKind::Passing).and_then(|cell| {
            let point = if waypoints.peek().is_none() { end_in(cell) } else { ground.centre(cell) };
            let reach = ground.centre(ahead.cells[AHEAD]).distance(from);
            (turns == 0 || toward(AHEAD).is_some())
                .then(|| sweep(point, AimKind::Passing, reach))?
        });
        let last = (ahead.then != AimKind::Passing).then_some(ahead.steps);
        let turns = (1..=ahead.steps).rev().filter(|nth| turns >> nth & 1 == 1);
        let near = || {
            last.into_iter()
                .chain(turns)
                .chain(ahead.samples())
                .filter(|&nth| nth > 0 || ahead.steps == 0)
                .find_map(toward)
        };
        let next = || {
            let point = ground.centre(ahead.cells[ahead.steps.min(1)]);
            Aim { point, kind: AimKind::Passing, post: None }
        };
        memory.course.clear_way =
            far.filter(|it| it.post.is_none()).map(|it| (it.point - from).normalize_or_zero());
        memory.course.aim = Some(far.or_else(near).unwrap_or_else(next));
    }

    /// Puts it on a cell nearby, with a straight way from there to its route. `false` if it has no short one.
    pub(super) fn enter(&mut self, cell: Cell, outline: &Outline, setting: &Setting) -> bool {
        let Some(route) = self.route.filter(|_| self.state.progress.is_on_route()) else {
            self.state.progress.stray_to(cell);
            return true;
        };
        let ground = Ground::new(setting.map, outline, self.state);
        let view = self.state.view(setting.map);
        if let Some(detour) = shortcut(self.state, route, &ground, cell) {
            self.state.progress.cut_across(&view, route, cell, &detour);
            return true;
        }
        let ahead = Ahead::of(self.state, route, &ground);
        let shunned = self.disc.memory.shunned.as_deref().unwrap_or_default();
        let straight_to = |skipped: usize| {
            let (mut detour, mut from) = (Detour::default(), cell);
            let diagonals = *view.profile.moves() != Moves::Four;
            for to in line::walk(view.shape(), diagonals, [cell, ahead.cells[skipped]]) {
                let step = Step::between(view.lattice(), std::mem::replace(&mut from, to), to);
                (ground.is_free(step) && ahead.admits(&ground, shunned, to)).then_some(())?;
                *detour.moves.get_mut(detour.count)? = Leg::of(view.shape(), step);
                (detour.count, detour.cost) = (detour.count + 1, detour.cost + view.cost_of(step)?);
            }
            detour.skipped.0 = skipped;
            Some(detour)
        };
        let on_route = ahead.cells[..=ahead.steps].iter().rposition(|&it| it == cell);
        let Some(detour) = on_route.into_iter().chain(ahead.samples()).find_map(straight_to) else {
            return false;
        };
        self.state.progress.cut_across(&view, route, cell, &detour);
        // One that has been carried far off would otherwise retrace its steps.
        self.state.progress.detour_length() <= 2 * AHEAD
    }
}

/// The usual case: a cell is the next of its route, or one free step from the one after.
#[inline]
fn shortcut(agent: &AgentState, route: &Route, ground: &Ground, cell: Cell) -> Option<Detour> {
    let mut steps =
        legs::steps(route.lattice, agent.cell(), agent.progress.legs_ahead(Some(route)));
    let (first, mut detour) = (steps.next().filter(|&it| ground.is_free(it))?, Detour::default());
    detour.skipped.0 = 1;
    if first.to == cell {
        return Some(detour);
    }
    let second = steps.next().filter(|&it| ground.is_free(it));
    let mut ends = second.map(|it| (2, it.to)).into_iter().chain([(1, first.to)]);
    let (skipped, step, cost) = ends.find_map(|(skipped, to)| {
        let step = Some(Step::between(route.lattice, cell, to)).filter(|&it| ground.is_free(it))?;
        Some((skipped, step, ground.view.cost_of(step)?))
    })?;
    // It may make its way no longer, as a line that only brushes a cell does not.
    let is_brush = route.lattice.shape.is_diagonal(first.to - first.from)
        && !route.lattice.shape.is_diagonal(step.to - step.from);
    (detour.moves[0], detour.count, detour.cost) = (Leg::of(route.lattice.shape, step), 1, cost);
    detour.skipped.0 = skipped;
    (skipped == 2 || is_brush).then_some(detour)
}
