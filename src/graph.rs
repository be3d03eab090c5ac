//! A map as one profile sees it.
//!
//! [`step_rule`] alone says which steps are legal and what they cost. The tables of a [`View`] are
//! quicker ways to the same answers, and `tests.rs` holds each to the rule.

mod avoided;
mod bit_grid;
mod body;
mod clearance;
mod components;
mod effect;
mod move_masks;
mod prices;
mod regions;
pub(crate) mod step_rule;
mod surcharge;
#[cfg(test)]
mod tests;
mod view;
mod wide_masks;

pub use self::components::{Region, RegionMap};
pub(crate) use self::{
    avoided::Avoided,
    bit_grid::BitGrid,
    body::Body,
    effect::Effect,
    move_masks::MoveMasks,
    regions::Regions,
    step_rule::{Direction, LINK, Via},
    view::View,
    wide_masks::WideMasks,
};
