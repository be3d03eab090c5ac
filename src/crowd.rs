//! Many agents that never share a cell: planned ahead in turns, or live, each at its own pace.
//! Both choose every step by [`pibt`]. Agents that are [`free`] of cells keep apart as discs.

#[cfg(plugin)]
pub(crate) mod formation;
#[cfg(plugin)]
pub(crate) mod free;
#[cfg_attr(not(plugin), allow(dead_code, reason = "only the plugin has an interface to it"))]
pub(crate) mod live;
#[cfg_attr(not(plugin), allow(dead_code, reason = "only live crowds use it"))]
mod pebbles;
mod pibt;
mod plan;
#[cfg_attr(not(plugin), allow(dead_code, reason = "only live crowds use it"))]
pub(crate) mod right_of_way;

pub use self::plan::{NoPlan, Plan};

/// Bits that look random, and are the same on every machine.
#[inline]
fn scramble(seed: u64) -> u64 {
    let mixed = (seed ^ seed >> 31).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 16
}
