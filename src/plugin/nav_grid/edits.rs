//! Notices what has happened to each grid, and has its agents react.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use glam::Affine3A;

use super::space::Space;
use crate::{
    agent::{EditReview, MapBefore, Reaction, Status},
    geometry::{Cell, Lattice, Layout},
    plugin::{CourserSettings, Journey, NavGrid, RouteFailed, order::InOrder, planner::Planner},
    route::{NoRoute, Route},
};

/// An agent has been put on the nearest free cell that it could have walked to: an edit buried it or
/// took its ground away, or it is [`Solid`](crate::Solid) and was placed where another is.
///
/// If there is no such cell, it stays where it is until there is.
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
#[derive(Component, Clone, Default)]
#[component(clone_behavior = Ignore)]
pub(in crate::plugin) struct LastSeen {
    map: Option<MapBefore>,
    /// With the size of its own profile.
    layout: Option<(Layout, Lattice, u32)>,
    placement: Option<[Affine3A; 2]>,
}

fn layout_of(nav: &NavGrid) -> (Layout, Lattice, u32) {
    (nav.layout, nav.map.lattice(), nav.profile().size())
}

impl LastSeen {
    /// Whether its cells are still where they were, apart from any change in a space itself.
    pub fn is_placed_like(&self, nav: &NavGrid, space: &Space) -> bool {
        self.layout == Some(layout_of(nav))
            && (*space != Space::Shared || self.placement == nav.placement)
    }

    /// Whether it has been neither moved nor replaced.
    pub fn is_the_same_grid(&self, nav: &NavGrid) -> bool {
        self.is_placed_like(nav, &Space::Shared)
            && self.map.as_ref().is_some_and(|it| it.revision.is_of_same_grid(nav.revision()))
    }
}

pub(in crate::plugin) fn follow_edits(
    mut grids: Query<(Entity, &NavGrid, &mut LastSeen, &mut Planner)>,
    mut agents: Query<(Entity, &mut Journey, &mut Transform, Option<&Route>)>,
    settings: Res<CourserSettings>,
    mut commands: InOrder,
) {
    for (grid, nav, mut seen, mut planner) in &mut grids {
        planner.begin_tick(settings.budget);
        (seen.layout, seen.placement) = (Some(layout_of(nav)), nav.placement);
        let before = seen.map.get_or_insert_with(|| MapBefore::new(&nav.map, nav.profile()));
        if before.revision == nav.revision() {
            continue;
        }
        let mut review = EditReview::since(&nav.map, before);
        let mut on_grid: Vec<_> =
            agents.iter_mut().filter(|it| it.1.grid() == Some(grid)).collect();
        on_grid.sort_by_cached_key(|it| it.1.state.order);
        for (entity, mut journey, mut transform, route) in on_grid {
            let (order, before) = (journey.state.order, (journey.cell(), journey.status()));
            let state = &mut journey.bypass_change_detection().state;
            match review.react(entity.into(), state, route, &mut planner.queue) {
                Some(Reaction::Displaced(from)) => {
                    commands
                        .trigger(order, journey.show_displaced(entity, from, nav, &mut transform));
                }
                Some(Reaction::Shifted) => journey.show_at_rest(nav, &mut transform),
                // One that has a goal is told by its search.
                Some(Reaction::LeftOutside) if journey.status() == Status::Idle => {
                    commands.trigger(order, RouteFailed { entity, reason: NoRoute::StartOutside });
                }
                _ if (journey.cell(), journey.status()) != before => journey.set_changed(),
                _ => {}
            }
        }
        let Planner { queue, allowance, .. } = &mut *planner;
        for doubted in review.doubted(allowance) {
            if let Ok((_, mut journey, ..)) = agents.get_mut(doubted.0.into()) {
                review.confirm(doubted, &mut journey.state, queue, allowance);
            }
        }
        before.catch_up(&nav.map, nav.profile());
    }
}
