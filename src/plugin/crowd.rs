//! Agents that never overlap.
//!
//! Each books its next cell before it steps there. Bookings are made by the same step logic as a
//! planned turn, and carried out at each agent's own pace.

mod detour;
mod flood;
mod gather;
mod ledger;
mod member;
mod muster;
mod obstacles;
mod pass;
mod progress;
mod steer;
mod steered;
mod throng;
mod traffic;

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

pub(super) use self::{ledger::Crowd, muster::muster, pass::Pass, steer::steer};
use super::Agent;
use crate::Cell;

/// Keeps an [`Agent`] from overlapping any other that has this component.
///
/// Solid agents never share a cell, swap cells or cross on a diagonal. They go round each other,
/// queue, and back out of dead ends. An idle one steps aside and returns, unless it is [`Pinned`].
/// Those sent to one cell gather around it.
///
/// ```
/// # use bevy_courser::prelude::*;
/// # fn muster(mut commands: bevy_ecs::system::Commands) {
/// for _ in 0..50 {
///     commands.spawn((Solid::default(), Goal::at((20, 20))));
/// }
/// # }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Agent)]
#[non_exhaustive]
pub struct Solid {
    /// How long it may make no progress before it is [`Stuck`], as the number of steps that it
    /// could have taken meanwhile.
    pub patience: u32,
}

impl Solid {
    /// A solid agent with some [`patience`](Self::patience).
    pub const fn with_patience(patience: u32) -> Self {
        Self { patience }
    }
}

/// A patience of 16 steps, which at the default speed is four seconds.
impl Default for Solid {
    fn default() -> Self {
        Self::with_patience(16)
    }
}

/// A [`Solid`] agent that is never pushed, so that others go round it. It still goes to its own goals.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Solid)]
pub struct Pinned;

/// A [`Solid`] agent has run out of [patience](Solid::patience). It keeps its goal, waits without
/// stepping aside, and goes on when it can. It is reported again only after it has made progress.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stuck {
    /// The agent.
    pub entity: Entity,
    /// The cell it waits on.
    pub cell: Cell,
}
