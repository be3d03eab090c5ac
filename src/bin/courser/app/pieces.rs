//! Agents and knights: the app's use of the plugin.

pub mod arrivals;
pub mod goals;

use bevy::prelude::*;
use bevy_courser::prelude::*;

use super::{
    canvas::Look,
    random::SeededRng,
    setup::{Mode, Setup},
};

pub const MOST: usize = 10_000;
/// A leap covers more than two cells, so knights take fewer of them.
const KNIGHT_PACE: f32 = 0.45;

pub fn plugin(app: &mut App) {
    app.init_resource::<Roster>()
        .init_resource::<SeededRng>()
        .add_systems(
            FixedUpdate,
            (obey_setup, goals::keep_flow, goals::wander, goals::shuttle)
                .chain()
                .before(CourserSystems::Notice),
        )
        .add_systems(FixedUpdate, goals::remember_trips.after(CourserSystems::Plan));
}

#[derive(Component, Clone, Debug)]
#[require(Agent, Look)]
pub struct Piece {
    /// It outlives the entity, so that the history can name a piece. 0 until it is first spawned.
    pub id: u32,
    pub knight: bool,
    /// Whether it is of the second side, which has a colour of its own.
    pub rival: bool,
    pub when_idle: WhenIdle,
    /// Where it was put, and where it starts again.
    pub home: Cell,
    /// The ends of its latest search.
    pub trip: Option<(Cell, Cell)>,
}

/// What a piece does when it has no goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhenIdle {
    Wander,
    Stay,
    /// Once all have arrived, it goes to this cell, or back home if it was last sent there.
    Shuttle(Cell),
}

/// Marks the pieces in the last box that was drawn, which take orders together.
#[derive(Component)]
pub struct Grouped;

#[derive(Resource, Default)]
pub struct Roster {
    pub selected: Option<Entity>,
    last_id: u32,
}

impl Piece {
    pub fn at(home: Cell, knight: bool) -> Self {
        Self { id: 0, knight, rival: false, when_idle: WhenIdle::Wander, home, trip: None }
    }

    /// Every third one is a knight.
    pub fn wanderer(nth: usize, grid: &Grid, rng: &mut SeededRng) -> Option<Self> {
        Some(Self::at(rng.open_cell(grid)?, nth % 3 == 2))
    }

    /// A piece that would carry on like this one.
    pub fn as_it_stands(&self, journey: &Journey) -> Self {
        let moved = self.when_idle == WhenIdle::Wander && journey.grid().is_some();
        Self { home: if moved { journey.cell() } else { self.home }, ..self.clone() }
    }

    /// Returns its id. The first piece of a board is selected.
    pub fn spawn(mut self, world: &mut World) -> u32 {
        let mut roster = world.resource_mut::<Roster>();
        if self.id == 0 {
            roster.last_id += 1;
            self.id = roster.last_id;
        }
        let nav = super::board::nav_mut(world);
        let cell = nav.nearest_open(self.home, nav.profile()).unwrap_or(self.home);
        let (id, place) = (self.id, Transform::from_translation(nav.position(cell)));
        let goal = self.trip.map(|(_, goal)| Goal::at(goal));
        let mut entity = world.spawn((self, place));
        if let Some(goal) = goal {
            entity.insert(goal);
        }
        let entity = entity.id();
        world.resource_mut::<Roster>().selected.get_or_insert(entity);
        id
    }
}

/// Despawns the pieces whose ids are chosen, and returns them as they stood, the selected one first.
pub fn remove(world: &mut World, chosen: impl Fn(u32) -> bool) -> Vec<Piece> {
    let selected = world.resource::<Roster>().selected;
    let mut all = world.query::<(Entity, &Piece, &Journey)>();
    let (mut gone, mut survivor) = (Vec::new(), None);
    for (entity, piece, journey) in all.iter(world) {
        if chosen(piece.id) {
            gone.push((entity, piece.as_it_stands(journey)));
        } else {
            survivor = Some(entity);
        }
    }
    gone.sort_by_key(|(entity, piece)| (Some(*entity) != selected, piece.id));
    for &(entity, _) in &gone {
        world.despawn(entity);
        if Some(entity) == selected {
            world.resource_mut::<Roster>().selected = survivor;
        }
    }
    gone.into_iter().map(|(_, piece)| piece).collect()
}

fn obey_setup(
    setup: Res<Setup>,
    mut nav: Single<&mut NavGrid>,
    mut pieces: Query<(Entity, Ref<Piece>, &mut Agent, &mut Transform)>,
    mut obeyed: Local<Option<(Setup, [Profile; 2])>>,
    mut commands: Commands,
) {
    if *nav.profile().moves() != setup.moves {
        nav.set_profile(setup.profile(setup.moves.clone()));
    }
    obeyed.take_if(|(old, _)| *old != *setup);
    let changed = obeyed.is_none();
    let (_, profiles) = obeyed.get_or_insert_with(|| {
        (setup.clone(), [false, true].map(|knight| setup.profile_of(knight)))
    });
    for (entity, piece, mut agent, mut transform) in &mut pieces {
        if !changed && !piece.is_added() {
            continue;
        }
        let pace = if setup.leaps(piece.knight) { KNIGHT_PACE } else { 1.0 };
        let travels = setup.mode == Mode::Agents && !setup.paused;
        *agent = Agent::new(if travels { setup.speed * pace } else { 0.0 });
        agent.terrain_sets_pace = !setup.leaps(piece.knight);
        let mut entity = commands.entity(entity);
        entity.insert(setup.heuristic_of(piece.knight).clone());
        if setup.collisions {
            entity.insert(Solid::default());
        } else {
            entity.remove::<Solid>();
        }
        let profile = profiles[usize::from(piece.knight)].clone();
        // A piece that has grown may no longer fit where it stands.
        let middle = nav.shape().unit_offset(setup.size_of(piece.knight)).extend(0.0);
        let cell = nav.cell_at(transform.translation - middle);
        if profile.size() > 1 && !nav.can_stand(cell, &profile) {
            nav.keep_profile(&profile);
            transform.translation =
                nav.position(nav.nearest_open(cell, &profile).unwrap_or(cell)) + middle;
        }
        entity.insert(profile);
    }
}
