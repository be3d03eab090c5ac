//! Entities in the way.

use super::*;

const DOOR: Terrain = Terrain(2);

impl Game {
    fn put(&mut self, cell: (i32, i32), obstacle: Obstacle) -> Entity {
        let transform = Transform::from_translation(self.nav().position(cell));
        self.app.world_mut().spawn((obstacle, transform)).id()
    }

    fn walls(&mut self) -> Vec<i32> {
        self.run(1);
        self.nav()
            .bounds()
            .cells()
            .filter(|&cell| !self.nav().is_open(cell))
            .map(|cell| cell.x)
            .collect()
    }
}

#[test]
fn obstacles_block_until_they_move_or_go_and_overlaps_count() {
    let mut game = Game::new(Grid::new(9, 1));
    let (wide, small) = (
        game.put((4, 0), Obstacle::default().with_size(3, 1)),
        game.put((5, 0), Obstacle::default()),
    );
    assert_eq!(game.walls(), [3, 4, 5]);
    game.agent(wide).get_mut::<Transform>().unwrap().translation.x -= 64.0;
    assert_eq!(game.walls(), [1, 2, 3, 5]);
    **game.nav_mut() = Grid::new(9, 1);
    assert_eq!(game.walls(), [1, 2, 3, 5]);
    game.app.world_mut().despawn(wide);
    game.agent(small).remove::<Obstacle>();
    assert_eq!(game.walls(), [0; 0]);
}

#[test]
fn a_door_lets_only_some_profiles_through() {
    let mut game = Game::new(Grid::new(5, 1));
    game.put((2, 0), Obstacle::of(DOOR));
    let pawn = game.spawn((0, 0), Goal::at((4, 0)));
    let wolf = game.spawn((0, 0), (Goal::at((4, 0)), Profile::default().with_blocked(DOOR)));
    game.follow(pawn);
    assert_eq!(
        [game.told(pawn), game.told(wolf)],
        [[Told::Arrived], [Told::Failed(NoRoute::Unreachable)]]
    );
}

#[test]
fn an_agent_avoids_cells_that_others_walk_through() {
    let mut game = Game::new(Grid::new(5, 2).with_profile(Moves::Four));
    let (shy, bold) = (game.spawn((0, 0), Goal::at((4, 0))), game.spawn((0, 0), Goal::at((4, 0))));
    game.run(3);
    game.agent(shy).insert(Avoid(vec![Cell::new(3, 0)]));
    assert!(!game.follow(shy).contains(&(3, 0)));
    assert_eq!(game.told(bold), [Told::Arrived]);
}

#[test]
fn absurd_obstacles_do_no_harm() {
    let mut game = Game::new(Grid::new(3, 1));
    game.app.world_mut().spawn((Obstacle::default(), Transform::from_translation(Vec3::NAN)));
    game.put((1, 0), Obstacle::default().with_size(0, 0));
    assert_eq!(game.walls(), [0; 0]);
    game.put((1, 0), Obstacle::default().with_size(u32::MAX, u32::MAX));
    assert_eq!(game.walls(), [0, 1, 2]);
}

#[test]
fn an_obstacle_that_becomes_an_agent_is_not_walled_in_by_itself() {
    let mut game = Game::new(Grid::new(4, 1));
    let barrel = game.put((0, 0), Obstacle::default());
    assert_eq!(game.walls(), [0]);
    game.agent(barrel).insert(Goal::at((3, 0)));
    assert_eq!(game.follow(barrel).last(), Some(&(3, 0)));
}

#[test]
fn what_was_on_a_despawned_grid_stays_off_the_one_that_is_left() {
    let mut game = Game::new(Grid::new(4, 1));
    let other = game.app.world_mut().spawn(NavGrid::new(Grid::new(4, 1))).id();
    game.app.world_mut().spawn((Obstacle::default(), OnGrid(other)));
    let agent = game.spawn((1, 0), (Goal::at((3, 0)), OnGrid(other)));
    game.run(2);
    game.app.world_mut().despawn(other);
    assert_eq!(game.walls(), [0; 0]);
    assert_eq!(game.journey(agent).status(), Status::Failed(NoRoute::NoGrid));
}

#[test]
fn a_buried_agent_is_freed_even_if_its_rules_change_in_that_tick() {
    let mut game = Game::new(Grid::new(3, 1));
    let agent = game.spawn((0, 0), ());
    game.run(1);
    game.nav_mut().set((0, 0), Terrain::WALL);
    game.agent(agent).insert(Avoid(vec![Cell::new(2, 0)]));
    game.run(1);
    assert_eq!(game.told(agent), [Told::Displaced(Cell::X)]);
}
