//! A random game with every kind of agent, which plays itself tick by tick. `tests/wasm` plays it too.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_courser::{FlowField, Status, Steering, prelude::*};
use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;

use crate::rng::Rng;

pub const TICK: Duration = Duration::from_micros(15_625);
const MUD: Terrain = Terrain(2);
const DANGER: CostLayer = CostLayer(0);

#[derive(Resource, Clone)]
pub struct Script {
    pub rng: Rng,
    side: usize,
    pub tick: u32,
    /// How many orders it gives in each tick. With none it makes no edits either.
    pub orders: usize,
    pub grid: Entity,
    pub field: Entity,
    pub agents: Vec<Entity>,
    /// Obstacles and partitions.
    pub things: Vec<Entity>,
    /// FNV-1a of every position, status and event so far, because the standard hasher may change.
    pub hash: u64,
    /// How many have arrived, been rerouted, been stuck and been displaced.
    pub events: [u32; 4],
}

/// A game with nothing in it, whose frames take some time.
pub fn empty_game(budget: u64, frame: Duration) -> App {
    let mut app = without_a_clock(budget);
    app.add_plugins(TimePlugin).insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    // The first frame only starts the clock.
    app.update();
    app
}

pub fn without_a_clock(budget: u64) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), CourserPlugin::default().with_budget(budget)))
        .add_systems(FixedPreUpdate, (act, drive, let_go).chain())
        .add_systems(FixedPostUpdate, watch)
        .add_observer(|on: On<Arrived>, mut it: ResMut<Script>| it.note(on.entity, 0))
        .add_observer(|on: On<Rerouted>, mut it: ResMut<Script>| it.note(on.entity, 1))
        .add_observer(|on: On<Stuck>, mut it: ResMut<Script>| it.note(on.entity, 2))
        .add_observer(|on: On<Displaced>, mut it: ResMut<Script>| it.note(on.entity, 3))
        .add_observer(|on: On<RouteFailed>, mut it: ResMut<Script>| it.note(on.entity, 4))
        .add_observer(|on: On<TookLink>, mut it: ResMut<Script>| it.note(on.entity, 5))
        .add_observer(|on: On<OutOfSteps>, mut it: ResMut<Script>| it.note(on.entity, 6));
    app
}

/// Fills a game with a town of squares, of squares with mud, or of hexes.
pub fn set_up(world: &mut World, seed: u64, side: usize, agents: usize) {
    let (mut rng, mut grid) = (Rng(seed), Grid::new(side as u32, side as u32));
    for nth in 0..side * side / 100 {
        let (corner, terrain) = (rng.cell(side), if nth % 4 == 0 { MUD } else { Terrain::WALL });
        grid.fill(corner, corner + Cell::new(corner.y % 9, corner.x % 4), terrain);
    }
    let grid = match seed % 3 {
        0 => grid,
        1 => grid.with_profile(muddy()),
        _ => grid.with_shape(Shape::Hex(Stagger::OddRows)),
    };
    let (grid, field) = (
        world.spawn(NavGrid::new(grid)).id(),
        world.spawn(FlowField::toward([rng.cell(side)])).id(),
    );
    let (orders, hash) = (agents.div_ceil(60), 0xcbf2_9ce4_8422_2325);
    let mut script = Script {
        rng,
        side,
        tick: 0,
        orders,
        grid,
        field,
        agents: Vec::new(),
        things: Vec::new(),
        hash,
        events: [0; 4],
    };
    script.agents = (0..agents).map(|_| script.spawn(world)).collect();
    world.insert_resource(script);
}

/// Plays a long game, in which indexes are built and lost.
pub fn play(seed: u64, game: impl Fn(u64) -> App, frame: fn(&mut App)) -> Script {
    let mut app = game(30_000);
    set_up(app.world_mut(), seed, 64, 240);
    while app.world().resource::<Script>().tick < 1800 {
        frame(&mut app);
    }
    app.world().resource::<Script>().clone()
}

fn muddy() -> Profile {
    Profile::default().with_cost(MUD, 2.5).unwrap()
}

fn act(world: &mut World) {
    let mut script = world.resource::<Script>().clone();
    (0..script.orders).for_each(|_| script.give_an_order(world));
    if script.tick % 600 < 100 && script.orders > 0 {
        script.edit_the_map(world);
    }
    script.tick += 1;
    world.insert_resource(script);
}

fn drive(mut agents: Query<(&Steering, &mut Transform), With<SelfMoved>>) {
    for (steering, mut transform) in &mut agents {
        transform.translation += steering.velocity() * TICK.as_secs_f32();
    }
}

fn let_go(agents: Query<Entity, With<HandOver>>, script: Res<Script>, mut commands: Commands) {
    for agent in agents.iter().filter(|_| script.tick.is_multiple_of(4)) {
        commands.entity(agent).remove::<HandOver>();
    }
}

fn watch(mut script: ResMut<Script>, agents: Query<(&Transform, &Journey)>) {
    for (transform, journey) in
        script.agents.clone().into_iter().filter_map(|it| agents.get(it).ok())
    {
        script.add(transform.translation.to_array().into_iter().flat_map(f32::to_le_bytes));
        script.add(journey.remaining().in_steps().to_le_bytes());
        script.add([u8::from(journey.status() == Status::Following)]);
    }
}

impl Script {
    fn add(&mut self, bytes: impl IntoIterator<Item = u8>) {
        for byte in bytes {
            self.hash = (self.hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    fn note(&mut self, agent: Entity, event: u8) {
        let nth = self.agents.iter().position(|&it| it == agent).unwrap() as u32;
        self.add(nth.to_le_bytes().into_iter().chain([event]));
        self.events.get_mut(usize::from(event)).into_iter().for_each(|count| *count += 1);
    }

    fn place(&mut self, world: &World) -> Transform {
        Transform::from_translation(
            world.get::<NavGrid>(self.grid).unwrap().position(self.rng.cell(self.side)),
        )
    }

    fn spawn(&mut self, world: &mut World) -> Entity {
        let (place, rng) = (self.place(world), &mut self.rng);
        let mut agent = Agent::new([6.0, 11.0, 20.0, 40.0][rng.below(4)]);
        (agent.smooth, agent.terrain_sets_pace) = (rng.below(5) == 0, rng.below(3) == 0);
        let mut agent = world.spawn((agent, place));
        let profiles = [
            Moves::Four.into(),
            Moves::Knight.into(),
            Moves::Eight(Corners::Cut).into(),
            Profile::default().with_size(2).unwrap(),
            Profile::default().with_hand_over(MUD),
            muddy().with_layer(DANGER, 1.0).unwrap(),
        ];
        if let Some(profile) = profiles.get(rng.below(12)) {
            agent.insert(profile.clone());
        }
        let (solid, free) =
            (Solid::with_patience(8), FreeMoving::new([0.25, 0.4, 0.7][rng.below(3)]));
        match rng.below(24) {
            0..8 => agent.insert(solid),
            8..14 => agent.insert((solid, free)),
            14..16 => agent.insert(free.with_acceleration(60.0).with_turn_limit(12.0)),
            16 => agent.insert((free, SelfMoved)),
            17 => agent.insert(Influence::new(DANGER, 2, 3.0)),
            _ => &mut agent,
        }
        .id()
    }

    fn give_an_order(&mut self, world: &mut World) {
        let [nth, other] = [(); 2].map(|()| self.rng.below(self.agents.len()));
        let ([here, there], place) =
            ([(); 2].map(|()| self.rng.cell(self.side)), self.place(world));
        let (roll, middle) = (self.rng.below(128), Cell::splat(self.side as i32 / 2));
        match roll {
            0 => {
                world.despawn(self.agents[nth]);
                return self.agents[nth] = self.spawn(world);
            }
            1 => {
                let group = self.agents[nth..].iter().copied().take(8);
                return GroupOrder::new(group, place.translation).apply(world);
            }
            _ => {}
        }
        let mut agent = world.entity_mut(self.agents[nth]);
        match roll / 2 {
            1 => agent.insert(Pinned),
            2 => agent.insert(StepsLeft(3)),
            3 => agent.insert(Avoid(vec![here, there])),
            4 => agent.insert(place),
            5 => agent.remove::<Goal>(),
            6 => agent.insert(Waypoints::once([Goal::at(here), Goal::at(there)])),
            7 => agent.insert(Heuristic::LANDMARKS),
            8 => agent.insert(Goal::entity(self.agents[other]).next_to()),
            9..12 => agent.insert(Goal::flow(self.field)),
            12..15 => agent.insert(Goal::nearest([here, there])),
            15..18 => agent.insert(Goal::at(here).within(3).or_closest()),
            18..22 => agent.insert(Goal::at(middle).or_closest()),
            22..38 => agent.remove::<(Paused, Pinned, StepsLeft, Avoid, Heuristic, Disabled)>(),
            38 => agent.insert(Paused),
            39 => agent.insert(Disabled),
            40..48 => agent.insert(Goal::position(place.translation + 5.0)),
            _ => agent.insert(Goal::at(here)),
        };
    }

    fn edit_the_map(&mut self, world: &mut World) {
        let ([here, there], mut place) =
            ([(); 2].map(|()| self.rng.cell(self.side)), self.place(world));
        let mut nav = world.get_mut::<NavGrid>(self.grid).unwrap();
        match self.rng.below(48) {
            0 => _ = nav.link(here, there, 2.0),
            1 | 2 => {
                let first = nav.links().next();
                first.inspect(|link| nav.unlink(link.from, link.to));
            }
            3..7 => {
                self.things.push(world.spawn((Obstacle::default().with_size(2, 3), place)).id());
            }
            7..11 if !self.things.is_empty() => _ = world.despawn(self.things.remove(0)),
            11 | 12 if self.side < 64 => {
                place.translation.x += 12.0;
                self.things.push(world.spawn((Partition(Barrier::WALL), place)).id());
            }
            _ => _ = nav.set(here, Terrain([0, 0, 1, 2][self.rng.below(4)])),
        }
    }
}
