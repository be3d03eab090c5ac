//! An agent that is sent back the way it came turns at once, in mid-step.

use super::{AgentId, AgentState, Hold, RequestQueue, Stride};
use crate::{
    geometry::{Cell, Step, StepKind},
    index::IndexedMap,
    route::{Leg, Route, legs},
};

impl AgentState {
    /// Turns it round if that is sure to beat a new route from the end of its step. It then asks for
    /// a shortest one from the cell that it is returning to, and takes whatever it gets.
    pub fn turn_back(
        &mut self,
        id: AgentId,
        map: &IndexedMap,
        route: &Route,
        queue: &mut RequestQueue,
    ) -> bool {
        let turns = !self.progress.has_turned && self.gains_by_turning(map, route) == Some(true);
        if let Some(stride) = self.progress.stride.filter(|_| turns)
            && let Some(step) = stride.step
        {
            // An edit may yet turn it round again.
            let back = Stride { returning: false, ..stride.reversed() };
            (self.progress.cell, self.progress.stride) = (step.from, Some(back));
            self.progress.has_turned = true;
            self.withdraw();
            self.replan(id, queue);
        }
        turns
    }

    /// It tries any moves that the route begins with across its step, and the first that leads back.
    fn gains_by_turning(&self, map: &IndexedMap, route: &Route) -> Option<bool> {
        let stride = self.progress.stride.filter(|it| it.hold == Hold::None)?;
        let step = stride.step.filter(|it| it.kind == StepKind::Walk && !self.progress.is_valid)?;
        let (view, shape) = (self.view(map), map.shape());
        let way = shape.offset(step.from, step.to);
        let in_plane = |axial: Cell| shape.centre(shape.to_cell(axial)) - shape.centre(Cell::ZERO);
        let lean = |leg: &Leg| in_plane(leg.offset).dot(in_plane(way));
        let turn = route.legs.iter().position(|it| it.link || lean(it).abs() > 0.1)?;
        let back = Some(route.legs[turn]).filter(|it| !it.link && lean(it) < 0.0)?;

        let avoided = self.intent.options.avoided();
        let allow = |cell| view.keeps_off(cell, avoided);
        let cost = |from, across: &[Leg], last: Cell| {
            let last = (last != Cell::ZERO).then(|| Leg::new(last, 1));
            legs::cost(&view, from, across.iter().copied().chain(last), allow).map(|it| it as f64)
        };
        let Step { from, to, .. } = step;
        let (across, done) = (&route.legs[..turn], f64::from(stride.fraction()));
        let onward = (1.0 - done) * cost(from, &[], way)? + cost(to, across, back.offset)?;
        let turned = done * cost(to, &[], -way)? + cost(from, across, back.offset + way)?;
        Some(turned < onward)
    }
}
