//! Takes needless zigzags out of a route.
//!
//! Legs are offsets in axial coordinates, which add up alike in either order, so swapping two
//! neighbouring legs leaves the rest of the route on the same cells. A swap is made only if the step
//! rule allows every new step, and the two orders cost the same: on even ground they always do,
//! and elsewhere both are priced. So a shortest route stays legal and shortest. Each swap puts two
//! legs of one move together, which leaves a leg fewer, so there are fewer swaps than legs.

use glam::IVec2;

use super::{Leg, legs};
use crate::{
    geometry::Cell,
    graph::{Avoided, View},
};

/// Wherever a route turns and then turns back, swaps two legs if that is legal and costs the same.
pub(crate) fn straighten(view: &View, avoided: &Avoided, start: Cell, legs: &mut Vec<Leg>) {
    if let Some(bits) = view.even_bits().filter(|_| avoided.is_empty()) {
        let clear = |from, leg: Leg| !leg.link && bits.is_clear(from, leg.offset, leg.count);
        return swap_legs(start - view.bounds().min(), legs, |from, first, second| {
            clear(from, second) && clear(from + second.span(), first)
        });
    }
    let cost = |from: IVec2, legs: [Leg; 2]| {
        let from = view.shape().to_cell(from);
        if avoided.is_empty() {
            legs::cost_of_walk(view, from, legs)
        } else {
            legs::cost(view, from, legs, |cell| avoided.allows(view, cell))
        }
    };
    let is_even = view.prices.is_uniform() && !view.moves.changes_floors();
    swap_legs(view.shape().to_axial(start), legs, |from, first, second| {
        let swapped = (!first.link && !second.link).then(|| cost(from, [second, first])).flatten();
        swapped.is_some() && (is_even || swapped == cost(from, [first, second]))
    });
}

/// `may_swap` is given a point, and the two legs that follow it.
#[inline]
fn swap_legs(start: IVec2, legs: &mut Vec<Leg>, may_swap: impl Fn(IVec2, Leg, Leg) -> bool) {
    // The first `kept` legs are done with, and end at `at`.
    let (mut kept, mut at) = (0_usize, start);
    for next in 0..legs.len() {
        let mut leg = legs[next];
        loop {
            let fold = match legs[..kept] {
                [.., last] if last.continues(leg) => {
                    (kept, at, leg.count) = (kept - 1, at - last.span(), leg.count + last.count);
                    continue;
                }
                [.., first, turn] if first.continues(leg) => (first, turn),
                _ => break,
            };
            let (first, turn) = fold;
            let before = at - turn.span() - first.span();
            let joined = Leg { count: first.count + leg.count, ..leg };
            if may_swap(at - turn.span(), turn, leg) {
                (legs[kept - 2], kept, at, leg) = (joined, kept - 1, before + joined.span(), turn);
            } else if may_swap(before, first, turn) {
                (kept, at, leg) = (kept - 2, before + turn.span(), joined);
                match legs[..kept].last_mut() {
                    Some(last) if last.continues(turn) => last.count += turn.count,
                    _ => (legs[kept], kept) = (turn, kept + 1),
                }
            } else {
                break;
            }
        }
        (legs[kept], kept, at) = (leg, kept + 1, at + leg.span());
    }
    legs.truncate(kept);
}
