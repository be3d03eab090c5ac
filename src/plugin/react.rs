//! What edits do to agents.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use glam::Affine3A;

use super::{
    Journey, NavGrid, Status, cursor::Cursor, impact::Impact, planner::Planner, stride::Stride,
};
use crate::{Cell, Layout, Revision, Route, Shape, StepKind};

/// An agent has been put on the nearest free cell: an edit buried it, or it is
/// [`Solid`](super::Solid) and was placed where another is.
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
pub(super) struct Seen {
    revision: Option<Revision>,
    /// With the size of its own profile.
    layout: Option<(Layout, Shape, u32)>,
    placement: Option<[Affine3A; 2]>,
}

impl Seen {
    /// Whether its cells are still where they were, for its `local` children or for others.
    pub fn is_placed_like(&self, nav: &NavGrid, local: bool) -> bool {
        self.layout == Some((nav.layout, nav.shape(), nav.profile().size()))
            && (local || self.placement == nav.placement)
    }

    /// Whether it has been neither moved nor replaced.
    pub fn is_the_same_grid(&self, nav: &NavGrid) -> bool {
        self.is_placed_like(nav, false)
            && self.revision.is_some_and(|it| it.is_kin_of(nav.revision()))
    }
}

pub(super) fn follow_edits(
    mut grids: Query<(Entity, &NavGrid, &mut Seen, &mut Planner)>,
    mut agents: Query<(Entity, &mut Journey, &mut Transform, Option<&Route>)>,
    mut commands: Commands,
) {
    for (grid, nav, mut seen, mut planner) in &mut grids {
        (seen.layout, seen.placement) =
            (Some((nav.layout, nav.shape(), nav.profile().size())), nav.placement);
        let before = seen.revision.replace(nav.revision());
        let Some(before) = before.filter(|&before| before != nav.revision()) else { continue };
        let mut impacts: Vec<Impact> = Vec::new();
        for (entity, mut journey, mut transform, route) in &mut agents {
            if journey.grid != Some(grid) {
                continue;
            }
            if let Some(from) = buried_at(&mut journey, nav, entity, &mut planner)
                && let Some(to) = nav.nearest_open(from, journey.profile_on(nav))
            {
                journey.put(nav, to, &mut transform);
                planner.ask(entity, &mut journey);
                commands.trigger(Displaced { entity, from, to });
            }
            if journey.wish.is_none() {
                continue;
            }
            let Some(edits) = nav.edits_since(before) else {
                planner.ask(entity, &mut journey);
                continue;
            };
            let profile = journey.profile_on(nav);
            let known = impacts.iter().position(|impact| impact.layer.profile == *profile);
            let known = known.unwrap_or_else(|| {
                impacts.push(Impact::new(nav, profile, edits));
                impacts.len() - 1
            });
            let impact = &impacts[known];
            match route.filter(|_| journey.sound) {
                Some(route) if impact.spoils(&journey, route) => {
                    planner.ask(entity, &mut journey);
                }
                Some(_) if impact.may_shorten(&journey) => {
                    planner.suggest(entity, &mut journey);
                }
                None if matches!(journey.status, Status::Failed(_))
                    && impact.improves_anything() =>
                {
                    planner.suggest(entity, &mut journey);
                }
                _ => {}
            }
        }
    }
}

/// The blocked cell that an agent is in, if any. One that can still turn back from a step does.
fn buried_at(
    journey: &mut Mut<Journey>,
    nav: &NavGrid,
    entity: Entity,
    planner: &mut Planner,
) -> Option<Cell> {
    if let Some(stride) = journey.stride
        && let Some(step) = stride.step
    {
        let (leaps, leaving) = (step.kind != StepKind::Walk, stride.fraction() < 0.5);
        let can_return = journey.can_stand(nav, step.from);
        // It is still at the near end of a link, so it must leave at once if that has closed.
        if stride.is_link() && !can_return {
            journey.stride = Some(Stride { done: stride.total, ..stride });
        }
        let spoilt = if leaving && !leaps && !stride.returning {
            nav.step_cost(step.from, step.to, journey.profile_on(nav)).is_none()
        } else {
            !journey.can_stand(nav, step.to)
        };
        if leaving && !leaps && !can_return {
            return Some(step.from);
        }
        if spoilt && can_return && (leaving || leaps) {
            journey.stride = (!stride.is_link()).then(|| stride.reversed());
            (journey.cell, journey.cursor) = (step.from, Cursor::LOST);
            planner.ask(entity, journey);
        }
    }
    let can_stand = journey.can_stand(nav, journey.cell);
    if can_stand && !journey.footed {
        journey.footed = true;
    }
    (journey.footed && !can_stand).then_some(journey.cell)
}
