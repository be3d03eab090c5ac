//! Where the pieces are sent.

use bevy::prelude::*;
use bevy_courser::{Status, prelude::*};
use rand::RngExt;

use super::{Grouped, Piece, Roster, WhenIdle};
use crate::app::{
    documents::Drafts,
    random::SeededRng,
    setup::{Mode, Setup},
};

/// How long shuttling pieces rest before they set off again, in seconds.
const REST: f32 = 1.5;

/// Sends the group to a cell, or else the selected piece, or every piece during a rally.
pub fn order(
    In(cell): In<Cell>,
    mut setup: ResMut<Setup>,
    roster: Res<Roster>,
    mut pieces: Query<(Entity, &mut Piece, &Journey, Has<Grouped>)>,
    mut drafts: ResMut<Drafts>,
    mut commands: Commands,
) {
    drafts.note_edit();
    if setup.rally || setup.mode != Mode::Agents {
        setup.goal = cell;
        return;
    }
    for (entity, mut piece, journey, grouped) in &mut pieces {
        if grouped || roster.selected == Some(entity) {
            (piece.when_idle, piece.trip) = (WhenIdle::Stay, Some((journey.cell(), cell)));

            commands.entity(entity).insert(Goal::at(cell));
        }
    }
}

/// Puts every piece back where it began.
pub fn send_home(
    setup: Res<Setup>,
    nav: Single<&NavGrid>,
    mut pieces: Query<(Entity, &mut Piece, &mut Transform)>,
    mut commands: Commands,
) {
    for (entity, mut piece, mut transform) in &mut pieces {
        let cell = nav.nearest_open(piece.home, nav.profile()).unwrap_or(piece.home);
        transform.translation = nav.position(cell);
        if setup.rally {
            piece.trip = None;
        } else if let WhenIdle::Shuttle(far) = piece.when_idle {
            piece.trip = Some((cell, far));
            commands.entity(entity).insert(Goal::at(far));
        }
    }
}

pub fn keep_flow(
    setup: Res<Setup>,
    flow: Option<Single<(Entity, &FlowField)>>,
    mut commands: Commands,
) {
    let leads_to_flag =
        |flow: &FlowField| flow.field().is_none_or(|field| field.goals() == [setup.goal]);
    match (flow.as_deref(), setup.flow && setup.rally) {
        (None, true) => _ = commands.spawn(FlowField::toward([setup.goal])),
        (Some(&(entity, flow)), true) if !leads_to_flag(flow) => {
            _ = commands.entity(entity).insert(FlowField::toward([setup.goal]));
        }
        (Some(&(entity, _)), false) => commands.entity(entity).despawn(),
        _ => {}
    }
}

/// Gives a goal to each piece that needs one.
pub fn wander(
    setup: Res<Setup>,
    nav: Single<&NavGrid>,
    pieces: Query<(Entity, &Piece, &Journey, Option<&Goal>)>,
    flow: Option<Single<Entity, With<FlowField>>>,
    mut rng: ResMut<SeededRng>,
    mut commands: Commands,
) {
    let flag = flow.map_or(Goal::at(setup.goal), |flow| Goal::flow(*flow));
    for (entity, piece, journey, goal) in &pieces {
        let next = if setup.rally {
            // With collisions, only one can be on the flag itself.
            let gathered =
                setup.collisions && piece.trip.is_some_and(|(_, goal)| goal == setup.goal);
            let there = goal.is_none() && (gathered || journey.cell() == setup.goal);
            (!there && goal != Some(&flag)).then(|| flag.clone())
        } else {
            // A stranded piece tries again about twice a second.
            let stranded = matches!(journey.status(), Status::Failed(_)) && !setup.paused;
            let restless = piece.when_idle == WhenIdle::Wander
                && (goal.is_none() || stranded && rng.random_ratio(1, 32));
            restless.then(|| rng.open_cell(&nav)).flatten().map(Goal::at)
        };
        if let Some(next) = next {
            commands.entity(entity).insert(next);
        }
    }
}

pub fn remember_trips(mut pieces: Query<(&mut Piece, &Journey, &Goal, Option<Ref<Route>>)>) {
    for (mut piece, journey, goal, route) in &mut pieces {
        match route {
            Some(route) if route.is_changed() => piece.trip = Some((route.start(), route.goal())),
            None if matches!(journey.status(), Status::Failed(_)) => {
                piece.trip = goal.cell().map(|goal| (journey.cell(), goal));
            }
            _ => {}
        }
    }
}

pub fn shuttle(
    (time, setup): (Res<Time>, Res<Setup>),
    pieces: Query<(Entity, &Piece, &Journey)>,
    mut rested: Local<f32>,
    mut commands: Commands,
) {
    let shuttles = || {
        pieces.iter().filter_map(|(entity, piece, journey)| match piece.when_idle {
            WhenIdle::Shuttle(far) => Some((entity, piece, journey, far)),
            _ => None,
        })
    };
    let are_done = shuttles().all(|it| matches!(it.2.status(), Status::Idle | Status::Failed(_)));
    *rested =
        if are_done && !setup.paused && !setup.rally { *rested + time.delta_secs() } else { 0.0 };
    if *rested > REST {
        *rested = 0.0;
        for (entity, piece, _, far) in shuttles() {
            let was_sent_far = piece.trip.is_some_and(|(_, goal)| goal == far);
            commands.entity(entity).insert(Goal::at(if was_sent_far { piece.home } else { far }));
        }
    }
}
