//! Games that are saved on any tick, and loaded into another world.

use bevy_ecs::{
    entity::EntityHashMap, entity_disabling::Disabled, reflect::AppTypeRegistry,
    relationship::RelationshipHookMode,
};
use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
use serde::de::DeserializeSeed;

use super::{
    script::{Script, empty_game, set_up},
    *,
};
use crate::drawn;

type Saved = (Transform, Vec<String>);

/// Every reflected component of an entity, with no filter, as Bevy's world serialization takes them.
fn save(world: &World, entity: Entity) -> Saved {
    let (registry, entity) = (world.resource::<AppTypeRegistry>().read(), world.entity(entity));
    let mut kinds: Vec<_> = registry.iter_with_data::<ReflectComponent>().collect();
    kinds.retain(|it| it.0.type_info().type_path().starts_with("bevy_courser"));
    kinds.sort_by_key(|it| it.0.type_info().type_path());
    let text = |value: &dyn bevy_reflect::Reflect| {
        let copy = value.reflect_clone().unwrap();
        serde_json::to_string(&ReflectSerializer::new(copy.as_partial_reflect(), &registry))
            .unwrap()
    };
    let components = kinds.iter().filter_map(|it| it.1.reflect(entity)).map(text).collect();
    (entity.get().copied().unwrap_or_default(), components)
}

fn load(game: &mut Game, saved: &Saved) -> Entity {
    let entity = game.app.world_mut().spawn_empty().id();
    load_onto(game.app.world_mut(), entity, saved, &mut ());
    entity
}

fn load_onto(
    world: &mut World,
    entity: Entity,
    (transform, components): &Saved,
    names: &mut impl EntityMapper,
) {
    let registry = world.resource::<AppTypeRegistry>().clone();
    let (registry, mut entity) = (registry.read(), world.entity_mut(entity));
    entity.insert(*transform);
    for text in components {
        let text = &mut serde_json::Deserializer::from_str(text);
        let value = ReflectDeserializer::new(&registry).deserialize(text).unwrap();
        let id = value.get_represented_type_info().unwrap().type_id();
        let kind = registry.get_type_data::<ReflectComponent>(id).unwrap();
        kind.apply_or_insert_mapped(
            &mut entity,
            &*value,
            &registry,
            names,
            RelationshipHookMode::Skip,
        );
    }
}

/// Events that `Told` does not cover.
#[derive(Resource, Default)]
struct Others(Vec<(u32, Cell)>);

fn begin(grid: Grid) -> Game {
    let mut game = Game::new(grid);
    game.app.init_resource::<Others>();
    game.app.add_observer(|on: On<TookLink>, log: Res<Log>, mut others: ResMut<Others>| {
        others.0.push((log.tick, on.to));
    });
    game.app.add_observer(|on: On<OutOfSteps>, log: Res<Log>, mut others: ResMut<Others>| {
        others.0.push((log.tick, on.cell));
    });
    game
}

fn reload(game: &Game, agents: &[Entity]) -> (Game, Vec<Entity>) {
    let mut copy = begin(Grid::default());
    copy.app.world_mut().despawn(copy.grid);
    copy.grid = load(&mut copy, &save(game.app.world(), game.grid));
    copy.app.world_mut().resource_mut::<Log>().tick = game.app.world().resource::<Log>().tick;
    let agents = agents.iter().map(|&it| load(&mut copy, &save(game.app.world(), it))).collect();
    (copy, agents)
}

/// Saves a game of one agent on each tick, and demands the same events on the same ticks afterwards.
fn goes_on_alike(grid: &Grid, ticks: u32, spawn: impl Fn(&mut Game) -> Entity) {
    let outcome = |game: &Game, agent, after: u32| {
        let others = game.app.world().resource::<Others>().0.iter().filter(|it| it.0 > after);
        let told = game.log().iter().filter(|it| it.0 > after).map(|it| (it.0, it.2));
        (told.collect::<Vec<_>>(), others.copied().collect::<Vec<_>>(), game.position(agent))
    };
    let (mut whole, mut game) = (begin(grid.clone()), begin(grid.clone()));
    let (first, agent) = (spawn(&mut whole), spawn(&mut game));
    whole.run(ticks + 2);
    let (told, others, _) = outcome(&whole, first, 0);
    assert!(told.len() + others.len() > 0);
    for tick in 0..ticks {
        let (mut copy, agents) = reload(&game, &[agent]);
        copy.run(ticks + 2 - tick);
        assert_eq!(outcome(&copy, agents[0], tick), outcome(&whole, first, tick), "tick {tick}");
        game.run(1);
    }
}

#[test]
fn a_knight_that_is_saved_in_mid_leap_arrives() {
    let board = drawn(".####/##.##/####.").with_profile(Moves::Knight);
    for speed in [4.0, 5.3, 64.0] {
        goes_on_alike(&board, 36, |game| game.spawn((0, 0), (Agent::new(speed), Goal::at((4, 2)))));
    }
}

#[test]
fn no_step_of_a_turn_is_lost_and_its_end_is_told() {
    goes_on_alike(&Grid::new(6, 1), 36, |game| {
        game.spawn((0, 0), (StepsLeft(2), Goal::at((5, 0))))
    });
}

#[test]
fn a_link_keeps_its_progress() {
    for kind in [LinkKind::TELEPORTER, LinkKind::STAIRS] {
        let mut grid = drawn("..###..");
        grid.add_links([Link::new((1, 0), (5, 0), 2.0).unwrap().of_kind(kind)]).unwrap();
        goes_on_alike(&grid, 66, |game| game.spawn((0, 0), Goal::at((6, 0))));
    }
}

#[test]
fn one_between_floors_goes_on() {
    let mut grid = Grid::new(3, 2).with_floors(1);
    grid.add_links([Link::new((1, 0), (2, 1), 2.0).unwrap().of_kind(LinkKind::STAIRS)]).unwrap();
    goes_on_alike(&grid, 84, |game| {
        game.nav_mut().layout = Layout::default().with_floors(1, 50.0);
        game.spawn((0, 0), Goal::at((0, 1)))
    });
}

#[test]
fn a_convoy_that_is_saved_in_mid_step_displaces_nobody() {
    let mut game = begin(Grid::new(14, 1));
    let way = RightOfWay::weight(2).on_side(1);
    let agents: Vec<_> = (0..6).map(|x| game.spawn((x, 0), (way, Goal::at((x + 8, 0))))).collect();
    for _ in 0..20 {
        game.run(3);
        let (mut copy, agents) = reload(&game, &agents);
        assert_eq!(copy.agent(agents[0]).get::<RightOfWay>(), Some(&way));
        assert_eq!(copy.jostle(&agents, 40), [8, 9, 10, 11, 12, 13].map(|x| (x, 0)));
        assert!(copy.log().iter().all(|it| it.2 == Told::Arrived), "{:?}", copy.log());
    }
}

#[test]
fn a_step_that_was_handed_over_is_handed_over_again() {
    let mut grid = drawn("..###..");
    grid.link((1, 0), (5, 0), 2.0).unwrap();
    let mut game = begin(grid);
    let profile = Profile::default().with_hand_over(LinkKind::TELEPORTER);
    let agent = game.spawn((0, 0), (profile, Goal::at((6, 0))));
    game.run(30);
    let (step, over_wall) =
        (*game.agent(agent).get::<HandOver>().unwrap(), game.standing_on((3, 0), 1));
    game.agent(agent).insert(over_wall);
    let (mut copy, agents) = reload(&game, &[agent]);
    copy.run(2);
    assert_eq!(copy.agent(agents[0]).take::<HandOver>(), Some(step));
    assert_eq!(copy.follow(agents[0]), [(1, 0), (5, 0), (6, 0)]);
}

#[test]
fn a_journey_that_does_not_suit_is_ignored() {
    let mut game = begin(Grid::new(9, 1));
    let agent = game.spawn((0, 0), Goal::at((8, 0)));
    game.run(20);
    let saved = serde_json::to_string(game.journey(agent)).unwrap();
    for text in [&saved, "{}"] {
        let journey: Journey = serde_json::from_str(text).unwrap();
        let elsewhere = game.spawn((6, 0), (journey, Goal::at((8, 0))));
        assert_eq!(game.follow(elsewhere), [(6, 0), (7, 0), (8, 0)]);
    }
}

#[test]
fn a_saved_place_waits_for_its_map() {
    let board = drawn(".####/##.##/####.").with_profile(Moves::Knight);
    let mut game = begin(board.clone());
    let agent = game.spawn((0, 0), Goal::at((4, 2)));
    game.run(8);
    let mut copy = begin(Grid::default());
    let agent = load(&mut copy, &save(game.app.world(), agent));
    copy.run(3);
    **copy.nav_mut() = board;
    copy.run(40);
    assert_eq!(copy.cell(agent), (4, 2));
}

#[test]
fn a_disc_keeps_its_speed_and_its_heading() {
    let tank = FreeMoving::new(0.4).with_acceleration(20.0);
    goes_on_alike(&Grid::new(6, 3), 90, |game| {
        game.spawn((0, 0), (tank, Goal::position(Vec3::new(90.0, 40.0, 0.0))))
    });
}

/// Another game, with all that a random one has now, in which nothing more is ordered or edited.
fn load_script(from: &World) -> App {
    let (mut app, mut script) = (empty_game(250_000, TICK), from.resource::<Script>().clone());
    let all = [&mut script.grid, &mut script.field]
        .into_iter()
        .chain(&mut script.agents)
        .chain(&mut script.things);
    let pairs: Vec<_> =
        all.map(|it| (std::mem::replace(it, app.world_mut().spawn_empty().id()), *it)).collect();
    let mut names: EntityHashMap<_> = pairs.iter().copied().collect();
    for (old, new) in pairs {
        load_onto(app.world_mut(), new, &save(from, old), &mut names);
        app.world_mut().entity_mut(new).remove::<(Paused, StepsLeft, Pinned, Disabled)>();
    }
    script.orders = 0;
    app.insert_resource(script);
    app
}

#[test]
fn random_games_that_are_saved_on_every_tick_go_on_alike_in_two_loads_and_strand_nobody() {
    for seed in 0..3 {
        let mut game = empty_game(250_000, TICK);
        set_up(game.world_mut(), seed, 20, 12);
        for tick in 0..60 {
            game.update();
            let mut loads = [(); 2].map(|()| load_script(game.world()));
            (0..20).for_each(|_| loads.iter_mut().for_each(App::update));
            let [first, second] = loads.each_ref().map(|it| it.world().resource::<Script>().hash);
            assert_eq!(first, second, "seed {seed}, tick {tick}");

            let [mut load, _] = loads;
            let mut journeys = load.world_mut().query::<(&Journey, Has<Solid>)>();
            let is_over = (0..2000).any(|_| {
                load.update();
                let is_done = |(it, is_solid): (&Journey, bool)| match it.status() {
                    Status::Idle | Status::Failed(_) => true,
                    _ => is_solid && load.world().resource::<Script>().events[2] > 0,
                };
                journeys.iter(load.world()).all(is_done)
            });
            assert!(is_over, "seed {seed}, tick {tick}");
        }
    }
}
