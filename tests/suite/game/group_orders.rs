//! Groups that are sent somewhere with one order.

use glam::Vec2;

use super::{free_crowds::rooms, *};

fn order(game: &mut Game, agents: &[Entity], point: (f32, f32)) {
    game.run(1);
    GroupOrder::new(agents.iter().copied(), Vec2::from(point).extend(0.0))
        .apply(game.app.world_mut());
}

fn points(game: &Game, agents: &[Entity]) -> Vec<Vec2> {
    agents.iter().map(|&it| game.point(it)).collect()
}

#[test]
fn a_wedge_keeps_its_shape_whatever_its_agents_are() {
    for kind in 0..3 {
        let mut game = Game::in_cells(Grid::new(40, 30));
        let wedge = [(9, 8), (7, 7), (7, 9), (4, 5), (4, 11), (5, 8)];
        let agents = wedge.map(|cell| game.spawn(cell, ()));
        for (nth, agent) in agents.into_iter().enumerate() {
            match kind {
                0 => _ = game.agent(agent).insert(FreeMoving::new([0.3, 0.45][nth % 2])),
                1 => _ = game.agent(agent).insert(Solid::default()),
                _ => {}
            }
        }
        let before = points(&game, &agents);
        order(&mut game, &agents, (30.5, 20.5));
        game.run(64 * 9);
        for (old, new) in before.into_iter().zip(points(&game, &agents)) {
            assert!(new.distance(old + Vec2::new(24.0, 12.0)) < 0.01, "{kind}: {old} to {new}");
        }
    }
}

#[test]
fn a_group_of_two_sizes_goes_through_a_gate_and_stays_on_the_far_side_of_the_wall() {
    let mut game = rooms(3, 1);
    let spawn = |nth: i32| {
        game.disc(
            1.5 + 1.5 * Cell::new(nth / 7, nth % 7).as_vec2(),
            if nth % 8 == 0 { 0.7 } else { 0.3 },
            (),
        )
    };
    let agents: Vec<_> = (0..42).map(spawn).collect();
    order(&mut game, &agents, (17.0, 9.0));
    game.flow(&agents, 25);
    assert!(
        points(&game, &agents)
            .iter()
            .all(|it| it.x > 12.0 && it.distance(Vec2::new(17.0, 9.0)) < 9.0)
    );
}

#[test]
fn a_scattered_group_closes_up_and_no_two_lines_cross() {
    let (mut game, mut rng) = (Game::in_cells(Grid::new(80, 80)), crate::Rng(3));
    let agents: Vec<_> =
        (0..40).map(|_| game.disc(rng.cell(70).as_vec2() + 5.3, 0.35, ())).collect();
    let from = points(&game, &agents);
    order(&mut game, &agents, (40.0, 40.0));
    game.run(1);
    let place = |&it: &Entity| {
        game.app.world().get::<Steering>(it).unwrap().look_ahead().unwrap().truncate()
    };
    let lines: Vec<_> = from.into_iter().zip(agents.iter().map(place)).collect();
    game.flow(&agents, 20);
    assert!(lines.iter().all(|it| it.1.distance(Vec2::splat(40.0)) < 4.5));
    let splits = |(a, b): (Vec2, Vec2), (c, d): (Vec2, Vec2)| {
        let [c, d] = [c, d].map(|it| (b - a).normalize().perp_dot(it - a));
        c.min(d) < -0.05 && c.max(d) > 0.05
    };
    assert!(!lines.iter().any(|&a| lines.iter().any(|&b| splits(a, b) && splits(b, a))));
}

#[test]
fn a_group_that_is_sent_into_a_wall_or_an_island_gathers_as_near_as_it_can() {
    for goal in [(12.5, 2.0), (20.0, 2.0), (90.0, -40.0)] {
        let mut game = rooms(1, 1);
        game.nav_mut().set((12, 5), Terrain::WALL);
        let mut agents: Vec<_> =
            (0..6).map(|nth| game.spawn((1 + nth % 3, 7 + nth / 3), Solid::default())).collect();
        agents.extend([game.grid, Entity::PLACEHOLDER, agents[0]]);
        order(&mut game, &agents, goal);
        game.run(64 * 8);
        assert_eq!(game.reached().len(), 6);
        assert!(points(&game, &agents[..6]).iter().all(|it| it.x > 8.0 && it.y < 5.0), "{goal:?}");
    }
}

#[test]
fn one_that_is_walled_in_or_nowhere_does_not_mislead_the_rest() {
    let mut game = Game::in_cells(Grid::new(30, 9));
    game.nav_mut().fill((3, 3), (5, 5), Terrain::WALL);
    game.nav_mut().set((4, 4), Terrain::GROUND);
    let agents = [(4.5, 4.5), (3.5, 4.5), (f32::NAN, 0.0), (1.5, 4.5), (7.5, 4.5)]
        .map(|it| game.disc(it, 0.3, ()));
    order(&mut game, &agents, (22.0, 4.5));
    game.flow(&agents[3..], 8);
    assert!(points(&game, &agents[3..]).iter().all(|it| it.x > 18.0));
}
