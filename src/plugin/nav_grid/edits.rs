//! Notices what has happened to each grid, and has its agents react.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use glam::Affine3A;

use crate::{
    agent::EditReview,
    geometry::{Cell, Layout, Shape},
    map::Revision,
    plugin::{Journey, NavGrid, planner::Planner},
    route::Route,
};

/// An agent has been put on the nearest free cell: an edit buried it, or it is
/// [`Solid`](crate::Solid) and was placed where another is.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Displaced {
    /// The agent.
    pub entity: Entity,
    /// The cell that is blocked or taken.
    pub from: Cell,
    /// The cell it was put on.
    pub to: Cell,
}

/// A grid as it was at the last tick.
#[derive(Component, Default)]
pub(in crate::plugin) struct LastSeen {
    revision: Option<Revision>,
    /// With the size of its own profile.
    layout: Option<(Layout, Shape, u32)>,
    placement: Option<[Affine3A; 2]>,
}

fn layout_of(nav: &NavGrid) -> (Layout, Shape, u32) {
    (nav.layout, nav.shape(), nav.profile().size())
}

impl LastSeen {
    /// Whether its cells are still where they were, for its `local` children or for others.
    pub fn is_placed_like(&self, nav: &NavGrid, local: bool) -> bool {
        self.layout == Some(layout_of(nav)) && (local || self.placement == nav.placement)
    }

    /// Whether it has been neither moved nor replaced.
    pub fn is_the_same_grid(&self, nav: &NavGrid) -> bool {
        self.is_placed_like(nav, false)
            && self.revision.is_some_and(|it| it.is_of_same_grid(nav.revision()))
    }
}

pub(in crate::plugin) fn follow_edits(
    mut grids: Query<(Entity, &NavGrid, &mut LastSeen, &mut Planner)>,
    mut agents: Query<(Entity, &mut Journey, &mut Transform, Option<&Route>)>,
    mut commands: Commands,
) {
    for (grid, nav, mut seen, mut planner) in &mut grids {
        (seen.layout, seen.placement) = (Some(layout_of(nav)), nav.placement);
        let before = seen.revision.replace(nav.revision());
        let Some(before) = before.filter(|&before| before != nav.revision()) else { continue };
        let mut review = EditReview::since(&nav.map, before);
        for (entity, mut journey, mut transform, route) in &mut agents {
            if journey.grid() != Some(grid) {
                continue;
            }
            let before = (journey.cell(), journey.status());
            let state = &mut journey.bypass_change_detection().state;
            if let Some(from) = review.react(entity.into(), state, route, &mut planner.queue) {
                commands.trigger(journey.show_displaced(entity, from, nav, &mut transform));
            } else if (journey.cell(), journey.status()) != before {
                journey.set_changed();
            }
        }
    }
}
