//! Takes needless zigzags out of a route, at no cost to its length.

use glam::IVec2;

use super::{quest::is_free, route::Leg};
use crate::{
    Cell,
    grid::{Cells, Layer, Node},
};

/// Wherever a route turns and then turns back, swaps two legs if that is legal and costs the same.
pub(crate) fn straighten(
    cells: &Cells,
    layer: &Layer,
    barred: &[Node],
    start: Cell,
    legs: &mut Vec<Leg>,
) {
    if let Some(bits) = layer.walking_bits(cells).filter(|_| barred.is_empty()) {
        let clear = |from, leg: Leg| !leg.link && bits.is_clear(from, leg.offset, leg.count);
        return swap_legs(start - cells.bounds.min(), legs, |from, first, second| {
            clear(from, second) && clear(from + second.span(), first)
        });
    }
    let cost = |from: IVec2, legs: [Leg; 2]| {
        let mut at = cells.shape.to_cell(from);
        legs.into_iter().try_fold(0, |total, leg| {
            let step = &layer.moves.list[layer.moves.position(leg.offset).filter(|_| !leg.link)?];
            (0..leg.count).try_fold(total, |total, _| {
                at = layer.moves.take(step, at, |cell| is_free(cells, layer, barred, cell))?;
                Some(total + step.length * layer.price(cells, at))
            })
        })
    };
    swap_legs(cells.shape.to_axial(start), legs, |from, first, second| {
        cost(from, [second, first]).is_some_and(|swapped| {
            layer.prices.is_uniform() || Some(swapped) == cost(from, [first, second])
        })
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
