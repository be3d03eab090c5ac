//! Where an agent is, to the part of a step, as a saved game has it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{AgentState, Hold, Point, Stride};
use crate::{
    geometry::{Cell, Step, StepKind},
    index::IndexedMap,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedPlace {
    cell: Cell,
    point: Point,
    shown: Point,
    stride: Option<SavedStride>,
    is_on_last_step: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct SavedStride {
    /// The cell that its step leaves, and whether that is by a link.
    from: Option<(Cell, bool)>,
    ends: [Point; 2],
    aside: Vec2,
    done: u64,
    total: u64,
    returning: bool,
    /// Whether it has yet to be let go by the game.
    is_held: bool,
}

impl SavedPlace {
    pub fn is_held(&self) -> bool {
        self.stride.is_some_and(|it| it.is_held)
    }
}

impl AgentState {
    pub fn save(&self) -> SavedPlace {
        let stride = self.progress.stride.map(|it| SavedStride {
            from: it.step.map(|step| (step.from, step.kind == StepKind::Link)),
            ends: it.ends,
            aside: it.aside,
            done: it.done,
            total: it.total,
            returning: it.returning,
            is_held: it.hold != Hold::None,
        });
        SavedPlace {
            cell: self.cell(),
            point: self.pose.point(),
            shown: self.pose.shown,
            stride,
            is_on_last_step: self.progress.is_on_last_step,
        }
    }

    /// Puts it back, off any route. `false` if the save does not suit the map, and nothing is changed.
    pub fn restore(&mut self, map: &IndexedMap, saved: &SavedPlace) -> bool {
        let is_by = |point: Point, cell: Cell| {
            map.bounds().contains(cell)
                && point.is_finite()
                && point.truncate().distance(map.cells().centre(cell).truncate()) < 2.0
        };
        let suits = saved.stride.map_or_else(
            || is_by(saved.point, saved.cell),
            |it| {
                is_by(it.ends[1], saved.cell)
                    && it.from.map_or(it.ends[0].is_finite(), |(from, _)| is_by(it.ends[0], from))
                    && it.aside.length() < 1e3
                    && it.done <= it.total
            },
        );
        if !(suits && saved.shown.is_finite() && self.can_stand(map, saved.cell)) {
            return false;
        }
        let stride = saved.stride.map(|it| self.stride_of(map, saved.cell, it));
        self.stand(map, saved.cell, stride.map_or(saved.point, |it| it.point()));
        (self.progress.stride, self.progress.is_on_last_step) = (stride, saved.is_on_last_step);
        self.pose.shown = saved.shown;
        true
    }

    /// A step that the game had taken over is handed over again.
    fn stride_of(&self, map: &IndexedMap, to: Cell, saved: SavedStride) -> Stride {
        let SavedStride { from, ends, aside, done, total, returning, is_held } = saved;
        let step = from.map(|(from, is_link)| match Step::between(map.lattice(), from, to) {
            step if is_link => Step { kind: StepKind::Link, ..step },
            step => step,
        });
        let stride = Stride { returning, aside, done, ..Stride::new(step, ends, total) };
        let stride =
            step.filter(|_| !returning).map_or(stride, |it| stride.crossing(&self.view(map), it));
        if is_held { stride } else { Stride { hold: Hold::None, ..stride } }
    }
}
