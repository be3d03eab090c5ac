//! Entities that are nested in levels and layers, and grids that come and go.

use glam::Quat;

use super::*;

fn world_transform(game: &Game, entity: Entity) -> Transform {
    let world = game.app.world();
    let own = *world.get::<Transform>(entity).unwrap();
    world.get::<ChildOf>(entity).map_or(own, |it| world_transform(game, it.parent()) * own)
}

fn nest(game: &mut Game, parent: Option<Entity>, transform: Transform) -> Entity {
    let mut entity = game.app.world_mut().spawn(transform);
    if let Some(parent) = parent {
        entity.insert(ChildOf(parent));
    }
    entity.id()
}

/// Where a cell is in the world, whatever the grid's ancestors are.
fn world_position(game: &Game, cell: (i32, i32)) -> Vec3 {
    let parent = game.app.world().get::<ChildOf>(game.grid);
    let outer = parent.map_or(Transform::IDENTITY, |it| world_transform(game, it.parent()));
    outer * game.nav().position(cell)
}

fn put(game: &mut Game, parent: Option<Entity>, cell: (i32, i32), more: impl Bundle) -> Entity {
    let outer = parent.map_or(Transform::IDENTITY, |it| world_transform(game, it));
    let local = outer.compute_affine().inverse().transform_point3(world_position(game, cell));
    let entity = nest(game, parent, Transform::from_translation(local));
    game.agent(entity).insert(more).id()
}

#[test]
fn agents_targets_and_obstacles_are_on_the_right_cells_at_any_depth() {
    let offset = |x| Transform::from_xyz(x, -3.0 * x, 1.0);
    let turned =
        offset(70.0).with_rotation(Quat::from_rotation_z(0.7)).with_scale(Vec3::splat(2.0));
    for host in 0..5 {
        let mut game = Game::new(Grid::new(5, 2).with_profile(Moves::Four));
        let (grid, level) = (game.grid, nest(&mut game, None, offset(100.0)));
        game.agent(grid).insert((offset(40.0), ChildOf(level)));
        let hosts = [None, Some(None), Some(Some(level)), Some(Some(grid)), None];
        let mut parent = hosts[host].map(|outer| {
            let layer = nest(&mut game, outer, turned);
            nest(&mut game, Some(layer), offset(-9.0))
        });
        parent = parent.or((host == 4).then_some(level));
        game.run(1);

        put(&mut game, parent, (2, 0), Obstacle::default());
        let chest = put(&mut game, parent, (4, 0), ());
        let agent = put(&mut game, parent, (0, 0), Goal::entity(chest));
        game.run(1);
        assert_eq!(game.route(agent).map(Route::step_count), Some(6), "{host}");
        game.run(110);
        assert_eq!(game.told(agent), [Told::Arrived], "{host}");
        let end = world_transform(&game, agent).translation;
        assert!(end.distance(world_position(&game, (4, 0))) < 0.01, "{host}: {end}");
    }
}

#[test]
fn an_obstacle_and_an_agent_go_where_their_layer_takes_them() {
    let mut game = Game::new(Grid::new(9, 2));
    let layer = nest(&mut game, None, Transform::IDENTITY);
    put(&mut game, Some(layer), (1, 0), Obstacle::default());
    let agent = put(&mut game, Some(layer), (1, 1), Agent::default());
    game.run(2);
    let shift = game.nav().position((3, 0)) - game.nav().position((0, 0));
    game.agent(layer).insert(Transform::from_translation(shift));
    game.run(2);
    assert_eq!(
        [(1, 0), (4, 0)].map(|it| game.nav().get(it)),
        [Terrain::GROUND, Terrain::WALL].map(Some)
    );
    assert_eq!(game.journey(agent).cell(), Cell::new(4, 1));
}

#[test]
fn moving_a_whole_level_disturbs_nobody() {
    let mut game = Game::new(Grid::new(9, 1));
    let (grid, level) = (game.grid, nest(&mut game, None, Transform::IDENTITY));
    game.agent(grid).insert((Transform::IDENTITY, ChildOf(level)));
    let layer = nest(&mut game, Some(level), Transform::from_xyz(5.0, 7.0, 0.0));
    let agent = put(&mut game, Some(layer), (0, 0), Goal::at((8, 0)));
    for tick in 0..130_u8 {
        game.agent(level).insert(Transform::from_xyz(13.7 * f32::from(tick), 0.0, 0.0));
        game.run(1);
    }
    assert_eq!(game.told(agent), [Told::Arrived]);
}

#[test]
fn a_flow_field_keeps_its_grid_when_another_is_spawned() {
    let mut game = Game::new(Grid::new(5, 2).with_profile(Moves::Four));
    let flow = game.app.world_mut().spawn(FlowField::toward([(4, 0)])).id();
    game.run(2);
    game.app.world_mut().spawn(NavGrid::new(Grid::new(3, 3)));
    game.nav_mut().set((2, 0), Terrain::WALL);
    game.run(2);
    let field = game.app.world().get::<FlowField>(flow).unwrap().field().unwrap();
    assert_eq!(field.route(game.nav(), (0, 0)).map(|it| it.step_count()), Ok(6));
}
