//! What becomes of an agent when an edit takes its cell.

use super::*;
use crate::drawn;

#[test]
fn a_buried_agent_is_put_on_the_nearest_cell_of_its_own_side_in_the_same_tick() {
    let mut grid = Grid::new(10, 9);
    grid.fill((2, 0), (2, 8), Terrain::WALL);
    let mut game = Game::new(grid);
    let idle = game.spawn((3, 4), ());
    game.run(1);
    let place = Transform::from_translation(game.nav().position((4, 4)));
    game.app.world_mut().spawn((Obstacle::default().with_size(3, 5), place));
    game.run(1);
    assert_eq!(
        (game.cell(idle), game.told(idle)),
        ((3, 1), vec![Told::Displaced(Cell::new(3, 1))])
    );
}

#[test]
fn nobody_is_dug_out_through_a_wall_a_barrier_a_cliff_or_a_floor() {
    let parts: [fn(&mut Grid); 4] = [
        |grid| grid.fill((0, 59), (99, 59), Terrain::WALL),
        |grid| grid.set_barriers((0..100).map(|x| ((x, 59), (x, 60), Barrier::FENCE))).unwrap(),
        |grid| (0..100).for_each(|x| grid.set_height((x, 59), 9.0).unwrap()),
        |grid| *grid = grid.clone().with_floors(60),
    ];
    // The second fill is more edits than the journal holds.
    for (part, last_row) in parts.into_iter().flat_map(|part| [(part, 63), (part, 115)]) {
        let mut grid =
            Grid::new(100, 120).with_profile(Profile::default().with_climb(1.0, 1.0).unwrap());
        part(&mut grid);
        let mut game = Game::new(grid);
        let agents = [game.spawn((50, 60), ()), game.spawn((50, 61), Solid::default())];
        game.run(1);
        game.nav_mut().fill((0, 60), (99, last_row), Terrain::WALL);
        game.run(1);
        assert_eq!(agents.map(|agent| game.cell(agent)), [(50, last_row + 1); 2]);
    }
}

#[test]
fn one_who_is_sealed_in_stays_until_a_way_opens() {
    let mut game = Game::new(drawn(".##.#."));
    let agent = game.spawn((3, 0), (Goal::at((5, 0)), Paused));
    game.run(1);
    game.nav_mut().set((3, 0), Terrain::WALL);
    game.run(2);
    assert_eq!(game.cell(agent), (3, 0));
    assert_eq!(game.journey(agent).status(), Status::Failed(NoRoute::StartBlocked));
    game.nav_mut().set((4, 0), Terrain::GROUND);
    game.agent(agent).remove::<Paused>();
    assert_eq!(game.follow(agent), [(3, 0), (4, 0), (5, 0)]);
}

#[test]
fn a_buried_solid_whose_room_is_full_neither_overlaps_nor_leaves_it() {
    let mut game = Game::new(drawn("..#.."));
    let agents = [0, 1].map(|x| game.spawn((x, 0), Solid::default()));
    game.run(1);
    game.nav_mut().set((1, 0), Terrain::WALL);
    game.run(3);
    assert_eq!(agents.map(|agent| game.cell(agent)), [(0, 0), (1, 0)]);
}

#[test]
fn a_wide_unit_that_a_fence_cuts_in_two_moves_off_it() {
    let mut game = Game::new(Grid::new(9, 3));
    let wide = game.spawn((4, 1), Profile::default().with_size(3).unwrap());
    game.run(1);
    game.nav_mut().set_barrier((4, 1), (5, 1), Barrier::FENCE).unwrap();
    game.run(1);
    assert_eq!(game.cell(wide), (3, 1));
}

#[test]
fn one_whose_ground_is_dug_away_falls_and_one_in_a_shaft_is_lifted() {
    let mut grid =
        Grid::new_3d(1, 1, 6).with_profile(Profile::default().with_voxel_steps(1, 1).unwrap());
    grid.fill((0, 0, 0), (0, 0, 3), Terrain::WALL);
    let mut game = Game::new(grid);
    let miner = game.spawn((0, 4), ());
    game.run(1);
    game.nav_mut().fill((0, 0, 1), (0, 0, 3), Terrain::GROUND);
    game.run(1);
    assert_eq!(game.cell(miner), (0, 1));
    game.nav_mut().fill((0, 0, 1), (0, 0, 2), Terrain::WALL);
    game.run(1);
    assert_eq!(game.cell(miner), (0, 3));
}

#[test]
fn one_in_a_lake_that_its_grids_profile_comes_to_refuse_is_put_ashore() {
    let mut grid = Grid::new(9, 1);
    grid.fill((0, 0), (5, 0), Terrain(2));
    let mut game = Game::new(grid);
    let swimmer = game.spawn((1, 0), ());
    game.run(1);
    game.nav_mut().set_profile(Profile::default().with_blocked(Terrain(2)));
    game.run(1);
    assert_eq!(game.cell(swimmer), (6, 0));
}

#[test]
fn one_that_a_smaller_grid_leaves_outside_stays_and_is_told_once() {
    let mut game = Game::new(Grid::new(128, 4));
    let agents = [game.spawn((127, 1), ()), game.spawn((126, 1), (Goal::at((0, 0)), Paused))];
    game.run(1);
    **game.nav_mut() = Grid::new(8, 4);
    game.run(2);
    game.nav_mut().set((1, 1), Terrain::WALL);
    game.run(2);
    assert_eq!(agents.map(|agent| game.cell(agent)), [(127, 1), (126, 1)]);
    assert_eq!(agents.map(|agent| game.told(agent)), [[Told::Failed(NoRoute::StartOutside)]; 2]);
}

#[test]
fn no_part_of_a_wide_unit_is_dug_out_through_a_barrier() {
    let mut grid = Grid::new(8, 2).with_profile(Profile::default().with_size(2).unwrap());
    grid.set_barrier((3, 1), (4, 1), Barrier::WALL).unwrap();
    let mut game = Game::new(grid);
    let place = game.standing_on((2, 0), 2);
    let agent = game.spawn((2, 0), place);
    game.run(1);
    game.nav_mut().fill((0, 0), (2, 1), Terrain::WALL);
    game.run(1);
    assert_eq!(game.journey(agent).cell(), Cell::new(2, 0));
}
