//! Routes as runs of one move, and the steps and cost that those come to.

use glam::IVec2;

use crate::{
    geometry::{Cell, Lattice, Shape, Step, StepKind},
    graph::{LINK, Via, View},
};

/// One move, repeated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Leg {
    /// In axial coordinates.
    pub offset: IVec2,
    pub count: i32,
    /// Whether it is a link, which never repeats.
    pub link: bool,
}

impl Leg {
    #[inline]
    pub fn new(offset: IVec2, count: i32) -> Self {
        Self { offset, count, link: false }
    }

    pub fn link(offset: IVec2) -> Self {
        Self { offset, count: 1, link: true }
    }

    /// One move, or a link, as a search records it.
    #[inline]
    pub fn by(via: Via, offset: IVec2) -> Self {
        Self { offset, count: 1, link: via == LINK }
    }

    /// The one step.
    pub fn of(shape: Shape, step: Step) -> Self {
        Self {
            offset: shape.offset(step.from, step.to),
            count: 1,
            link: step.kind == StepKind::Link,
        }
    }

    /// Whether one can be added to the other.
    #[inline]
    pub fn continues(self, other: Self) -> bool {
        self.offset == other.offset && !self.link && !other.link
    }

    /// One of its moves, from a cell.
    #[inline]
    pub fn step(self, lattice: Lattice, from: Cell) -> Step {
        let step = Step::between(lattice, from, lattice.shape.shift(from, self.offset));
        if self.link { Step { kind: StepKind::Link, ..step } } else { step }
    }

    /// From its first cell to its last.
    #[inline]
    pub fn span(self) -> IVec2 {
        self.offset * self.count
    }
}

/// Adds moves to the end of a list of legs.
#[inline]
pub(crate) fn extend(legs: &mut Vec<Leg>, offset: IVec2, count: i32) {
    push(legs, Leg::new(offset, count));
}

#[inline]
pub(crate) fn push(legs: &mut Vec<Leg>, leg: Leg) {
    match legs.last_mut() {
        Some(last) if last.continues(leg) => last.count += leg.count,
        _ if leg.count > 0 => legs.push(leg),
        _ => {}
    }
}

/// The legs of moves that are listed last first.
pub(crate) fn reversed(backward: impl Iterator<Item = Leg>) -> Vec<Leg> {
    let mut legs = Vec::new();
    backward.for_each(|leg| push(&mut legs, leg));
    legs.reverse();
    legs
}

/// Each single move of some legs.
#[inline]
pub(crate) fn moves(legs: impl IntoIterator<Item = Leg>) -> impl Iterator<Item = Leg> {
    legs.into_iter()
        .flat_map(|leg| std::iter::repeat_n(Leg { count: 1, ..leg }, leg.count as usize))
}

/// Each step of some legs, from a cell.
#[inline]
pub(crate) fn steps(
    lattice: Lattice,
    start: Cell,
    legs: impl IntoIterator<Item = Leg>,
) -> impl Iterator<Item = Step> {
    moves(legs).scan(start, move |at, leg| {
        let step = leg.step(lattice, *at);
        *at = step.to;
        Some(step)
    })
}

/// What some legs cost from an open cell, in the view's units, if every step is legal. Cells that
/// the caller does not `allow` count as walls.
#[inline]
pub(crate) fn cost(
    view: &View,
    start: Cell,
    legs: impl IntoIterator<Item = Leg>,
    allow: impl Fn(Cell) -> bool,
) -> Option<u64> {
    costs(view, start, legs, allow).map(|[bare, surcharge]| bare + surcharge)
}

/// The same for moves alone, with no cell to keep off. It is quicker, but may refuse any that pay a toll.
#[inline]
pub(crate) fn cost_of_walk(
    view: &View,
    start: Cell,
    legs: impl IntoIterator<Item = Leg>,
) -> Option<u64> {
    let Some(masks) = view.masks.as_deref().filter(|_| !view.moves.changes_floors()) else {
        return cost(view, start, legs, |_| true);
    };
    let run = |(node, sum), leg: Leg| {
        let (end, cost) = view.run(masks, node, view.moves.position(leg.offset)?, leg.count)?;
        Some((end, sum + cost))
    };
    legs.into_iter().try_fold((view.bounds().node(start)?, 0), run).map(|(_, sum)| sum)
}

/// [`cost`] in two parts: without cost layers, and what those add.
#[inline]
pub(crate) fn costs(
    view: &View,
    start: Cell,
    legs: impl IntoIterator<Item = Leg>,
    allow: impl Fn(Cell) -> bool,
) -> Option<[u64; 2]> {
    let (mut at, mut bare, mut surcharge) = (start, 0, 0);
    for leg in legs {
        if leg.link {
            let to = view.shape().shift(at, leg.offset);
            (at, bare) = (to, bare + view.take_link([at, to], &allow)?);
            surcharge += view.surcharge_by(LINK, to);
            continue;
        }
        let mut step = view.moves.get(at, leg.offset)?;
        for _ in 0..leg.count {
            if view.moves.changes_floors() {
                step = view.moves.get(at, leg.offset)?;
            }
            let (to, cost) = view.take_bare(step, at, &allow)?;
            (at, bare, surcharge) = (to, bare + cost, surcharge + step.length * view.surcharge(to));
        }
    }
    Some([bare, surcharge])
}
