//! Keeps each crowd's ledger true to its agents, whatever the game and edits have done to them.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use super::{
    Solid,
    detour::Way,
    flood::Flood,
    ledger::Crowd,
    member::{Member, Stance},
};
use crate::{
    Cell, Profile,
    grid::Footprint,
    plugin::{Agent, Displaced, Journey, Moving, NavGrid, SelfMoved, planner::Planner},
};

/// An agent that found no room anywhere looks again every so many ticks.
const RETRY: u64 = 32;
/// The seat of one that found none.
const NO_ROOM: Option<u32> = Some(u32::MAX);

type Solids<'w, 's> = Query<
    'w,
    's,
    (Entity, &'static mut Journey, &'static mut Transform, Has<SelfMoved>),
    (With<Solid>, With<Agent>),
>;

pub(in crate::plugin) fn muster(
    mut grids: Query<(Entity, &mut NavGrid, &mut Crowd, &mut Planner)>,
    mut agents: Solids,
    mut commands: Commands,
) {
    for (grid, mut nav_mut, crowd, mut planner) in &mut grids {
        let (nav, crowd) = (&*nav_mut, crowd.into_inner());
        if (crowd.bounds, crowd.shape) != (nav.bounds(), nav.shape()) {
            *crowd = Crowd::new(nav.bounds(), nav.shape());
        }
        crowd.tick += 1;
        let is_edited = crowd.revision.replace(nav.revision()) != Some(nav.revision());
        let (mut newcomers, mut spoilt) = (Vec::new(), Vec::new());
        for (entity, journey, ..) in &agents {
            if journey.grid != Some(grid) {
                continue;
            }
            let seat = crowd.seat_of(entity, journey).filter(|&who| {
                let member = &crowd[who];
                member.reported == Stance::of(journey)
                    && member.footprint == Footprint::new(journey.profile_on(nav), nav.shape())
            });
            let Some(who) = seat else {
                newcomers.push(entity);
                continue;
            };
            crowd.catch_up(who);
            crowd[who].present = true;
            if let Some(step) = crowd[who].booked.filter(|_| is_edited || !journey.sound) {
                let layer = nav.layer(journey.rules.profile.as_ref());
                spoilt.extend(layer.cost_of(layer.cells(nav), step).is_none().then_some(who));
            }
        }
        let absent = crowd
            .members_mut()
            .filter_map(|(who, it)| (!std::mem::take(&mut it.present)).then_some(who));
        for who in absent.collect::<Vec<_>>() {
            crowd.leave(who);
        }
        for who in spoilt {
            crowd.cancel(who);
        }

        for (_, journey, ..) in agents.iter_many(&newcomers) {
            planner.keep_profile(&mut nav_mut, journey);
        }
        seat(newcomers, (&nav_mut, crowd, &mut planner), &mut agents, &mut commands);
    }
}

fn seat(
    mut newcomers: Vec<Entity>,
    (nav, crowd, planner): (&NavGrid, &mut Crowd, &mut Planner),
    agents: &mut Solids,
    commands: &mut Commands,
) {
    // Those that have room come first, so that nobody is put in their place.
    let mut search = None;
    for may_displace in [false, true] {
        newcomers.retain(|&entity| {
            let Ok((_, mut journey, mut transform, self_moved)) = agents.get_mut(entity) else {
                return false;
            };
            let footprint = Footprint::new(journey.profile_on(nav), nav.shape());

            if !crowd.has_room(footprint, Stance::of(&journey)) {
                let has_failed = journey.seat == NO_ROOM && !crowd.tick.is_multiple_of(RETRY);
                if !may_displace || self_moved || has_failed || !journey.footed {
                    return true;
                }
                let from = journey.cell;
                let Some(to) = nearest_room(crowd, nav, &journey, &mut search) else {
                    journey.seat = NO_ROOM;
                    return false;
                };
                journey.put(nav, to, &mut transform);
                planner.ask(entity, &mut journey);
                commands.trigger(Displaced { entity, from, to });
            }
            journey.seat = Some(crowd.join(Member::new(entity, footprint, Stance::of(&journey))));
            if journey.trail.to != nav.shape().centre(journey.cell) {
                commands.entity(entity).try_insert(Moving);
            }
            false
        });
    }
}

/// The free cell that is fewest moves from an agent, or else nearest as the crow flies. A `search`
/// carries on for the next agent from the same cell, so a whole army may be spawned on one.
fn nearest_room(
    crowd: &Crowd,
    nav: &NavGrid,
    journey: &Journey,
    search: &mut Option<((Cell, Profile), Flood)>,
) -> Option<Cell> {
    let layer = nav.layer(journey.rules.profile.as_ref());
    let (way, footprint) =
        (Way::new(nav, &layer, journey, None), Footprint::new(&layer.profile, nav.shape()));
    let is_free = |cell| crowd.has_room(footprint, Stance { cell, step: None, done: 0 });
    let origin = (journey.cell, layer.profile.clone());
    search.take_if(|search| search.0 != origin);
    let (_, flood) = search.get_or_insert_with(|| (origin, Flood::new(journey.cell)));
    std::iter::from_fn(|| flood.next(way, |_| Some(0))).find(|&cell| is_free(cell)).or_else(|| {
        let found = way.cells.closest(journey.cell, |cell| way.allows(cell) && is_free(cell))?;
        found.1.first().copied()
    })
}
