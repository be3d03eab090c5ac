//! Steps that are not simply walked: links, and those that the game takes over for a while.

use super::{AgentId, AgentState, Point, RequestQueue, Stride, pose::Trail};
use crate::{
    geometry::{Cell, Step, StepKind},
    graph::View,
    index::IndexedMap,
    map::{Crossing, Kind, LinkKind},
};

/// How far the hand-over of a stride has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hold {
    /// There is none, or the game has let the agent go on.
    None,
    /// It must wait for another agent to get clear first.
    Pending(Kind),
    /// The game is to be told.
    Due(Kind),
    /// The game has it.
    Given,
    /// The game has taken it to the far end.
    Landed,
}

impl Stride {
    /// Notes how the profile takes the stride's step.
    #[inline]
    pub(super) fn crossing(mut self, view: &View, step: Step) -> Self {
        if step.kind == StepKind::Link {
            self.link = view.link_between([step.from, step.to]).map(|(link, _)| link.kind);
            self.teleports =
                self.link.is_some_and(|kind| match view.profile.crossing(kind.into()) {
                    Crossing::HandOver => kind != LinkKind::STAIRS,
                    other => other == Crossing::Teleport,
                });
        }
        if view.profile.has_crossings() {
            self.hold = handed_over(view, step, self.link).map_or(Hold::None, Hold::Pending);
        }
        self
    }
}

/// The first thing that a step meets which the profile hands over at.
pub(crate) fn handed_over(
    view: &View,
    Step { from, to, .. }: Step,
    link: Option<LinkKind>,
) -> Option<Kind> {
    let (body, footprint) = (view.body(), view.footprint());
    let walks = link.is_none() && view.move_between([from, to]).is_some_and(|it| !it.is_leap);
    let corners = view.lattice().corners_of([from, to]);
    let sides = (0..8).flat_map(|nth| [1, 2, 4].map(|axis| [corners[nth], corners[nth | axis]]));
    // As with a toll, only the front of a wide unit counts.
    let fronts = sides.filter(|[a, b]| walks && a != b).flat_map(|side| {
        body.sweep(side).filter(move |&[_, next]| !footprint.covers(side[0], next))
    });
    let barriers = fronts.filter_map(|side| body.cells.barrier(side)).map(Kind::from);
    let entered = footprint.under(to).filter(|&cell| !footprint.covers(from, cell));
    let terrains = entered.filter_map(|cell| body.cells.get(cell)).map(Kind::from);
    let mut kinds = link.map(Kind::from).into_iter().chain(barriers).chain(terrains);
    kinds.find(|&kind| view.profile.crossing(kind) == Crossing::HandOver)
}

impl AgentState {
    /// Whether the game has it, so that it is neither moved nor shown.
    #[inline]
    pub fn is_handed_over(&self) -> bool {
        self.progress.stride.as_ref().is_some_and(|stride| stride.hold == Hold::Given)
    }

    /// Tells once of each step that the game is to take over, and why.
    #[inline]
    pub fn take_hand_over(&mut self) -> Option<(Step, Kind)> {
        let stride = self.progress.stride.as_mut()?;
        let Hold::Due(kind) = stride.hold else { return None };
        stride.hold = Hold::Given;
        Some((stride.step?, kind))
    }

    /// Takes it back from the game, at a point of a cell. `false` if that is neither end of its step.
    pub fn take_back(&mut self, cell: Cell, point: Point) -> bool {
        let Some(stride) = &mut self.progress.stride else { return false };
        let end =
            stride.step.and_then(|step| [step.from, step.to].iter().position(|&it| it == cell));
        stride.hold = if end == Some(1) { Hold::Landed } else { Hold::None };
        if let Some(end) = end {
            (stride.ends[end], self.pose.trail) = (point, Trail::at(point));
        }
        end.is_some()
    }

    /// Drops the step of one who has been taken back at the near end of a link that has since gone.
    pub fn give_up_lost_link(&mut self, id: AgentId, map: &IndexedMap, queue: &mut RequestQueue) {
        if let Some(Stride { step: Some(step), hold: Hold::None, ends, .. }) = self.progress.stride
            && self.view(map).cost_of(step).is_none()
        {
            self.stand(map, step.from, ends[0]);
            queue.ask(id, self);
        }
    }
}
