//! Goals that are wide, or need a clear shot, and routes that the game has chosen.

use super::*;
use crate::drawn;

#[test]
fn next_to_is_measured_from_the_edge_of_an_obstacle_or_a_wide_unit() {
    for (size, end) in [(3, 5), (4, 5), (2, 6)] {
        for is_unit in [false, true] {
            let mut game = Game::new(Grid::new(15, 15));
            game.listen::<Arrived>();
            let place = game.standing_on((7, 7), size);
            let target = game.app.world_mut().spawn(place).id();
            if is_unit {
                game.agent(target)
                    .insert((Solid::default(), Profile::default().with_size(size as u32).unwrap()));
            } else {
                game.agent(target).insert(Obstacle::default().with_size(size as u32, size as u32));
            }
            let agent = game.spawn((0, 7), (Goal::entity(target).next_to(), Solid::default()));
            game.follow(agent);
            let arrivals: Vec<_> =
                game.heard::<Arrived>().iter().map(|it| (it.cell, it.reached, it.target)).collect();
            assert_eq!(arrivals, [(Cell::new(end, 7), true, Some(target))], "{size} {is_unit}");
        }
    }
}

#[test]
fn an_archer_keeps_its_shot_as_smoke_comes_and_goes() {
    const SMOKE: Terrain = Terrain(2);
    let mut game = Game::new(Grid::new(20, 1).with_profile(Profile::default().with_opaque(SMOKE)));
    let archer = game.spawn((0, 0), (Goal::at((19, 0)).between(2, 9).with_clear_shot(), Paused));
    for (terrain, end) in [(Terrain::GROUND, 10), (SMOKE, 15), (Terrain::GROUND, 10)] {
        game.nav_mut().set((15, 0), terrain);
        game.run(1);
        assert_eq!(game.route(archer).unwrap().goal().x, end);
    }
}

#[test]
fn an_agent_walks_just_the_route_that_was_shown() {
    let grid = Grid::new(5, 5).with_profile(Moves::Four);
    let range = grid.range((0, 0), 8.0, grid.profile(), &[]).unwrap();
    for route in range.cells().filter_map(|(cell, _)| range.route_to(cell)) {
        let mut game = Game::new(grid.clone());
        let agent = game.spawn((0, 0), Goal::along(&route));
        assert!(game.follow(agent).into_iter().map(Cell::from).eq(route.cells()));
        assert_eq!(game.told(agent), [Told::Arrived]);
    }
}

#[test]
fn a_chosen_route_outlasts_a_shortcut_but_not_a_wall() {
    let mut game = Game::new(drawn(".#./.#./...").with_profile(Moves::Four));
    let route = game.nav().route((0, 0), (2, 0)).unwrap();
    let agent = game.spawn((0, 0), (Goal::along(&route), Paused));
    for (cell, terrain, steps) in [((1, 0), Terrain::GROUND, 6), ((1, 2), Terrain::WALL, 2)] {
        game.run(1);
        game.nav_mut().set(cell, terrain);
        game.run(1);
        assert_eq!(game.route(agent).unwrap().step_count(), steps);
    }
}
