//! A long game of random edits, goals, spawns and despawns.

use super::*;

/// Plays so many ticks, and calls `pause` after each tenth of them.
fn play(ticks: u32, mut pause: impl FnMut()) {
    let mut rng = crate::Rng(7);
    let mut roll = |sides| rng.below(sides);
    let muddy = Profile::default().with_cost(Terrain(2), 3.0).unwrap();
    let wide = Profile::new(Moves::Four).with_size(3).unwrap();
    let profiles = [Profile::default(), Profile::default(), muddy, Moves::Knight.into(), wide];
    let mut game = Game::new(Grid::new(40, 40));
    let field = game.app.world_mut().spawn(FlowField::toward([(20, 20)])).id();
    let (mut agents, mut crates) = (Vec::new(), std::collections::VecDeque::new());
    // Of agents that are not solid, and of those that are.
    let (mut orders, mut arrivals) = ([0; 2], [0; 2]);
    let kind = |game: &Game, agent| usize::from(game.app.world().get::<Solid>(agent).is_some());
    for tick in 1..=ticks {
        // Nothing is built along the top, so there is always room for the widest.
        let [here, there] = [(); 2].map(|()| Cell::new(roll(40) as i32, 8 + roll(32) as i32));
        let someone = agents.get(roll(agents.len().max(1))).copied();
        match (roll(16), someone) {
            (0..3, _) => _ = game.nav_mut().set(here, Terrain([0, 0, 0, 0, 0, 0, 1, 2][roll(8)])),
            (3, _) if agents.len() < 60 => {
                let profile = profiles[roll(profiles.len())].clone();
                let start = game.nav().nearest_open(here, &profile).unwrap();
                let agent = game.spawn(start, (Agent::new(2.0 + roll(40) as f32), profile));
                if roll(2) == 0 {
                    game.agent(agent).insert(Solid::default());
                }
                agents.push(agent);
            }
            (4, Some(agent)) if agents.len() > 40 => {
                agents.retain(|&other| other != agent);
                game.agent(agent).despawn();
            }
            (5, _) => {
                let place = Transform::from_translation(game.nav().position(here));
                crates.push_back(
                    game.app.world_mut().spawn((Obstacle::default().with_size(2, 1), place)).id(),
                );
                if crates.len() > 8 {
                    game.agent(crates.pop_front().unwrap()).despawn();
                }
            }
            (6, _) if roll(64) == 0 => {
                let links: Vec<_> = game.nav().links().collect();
                for link in links {
                    game.nav_mut().unlink(link.from, link.to);
                }
                _ = game.nav_mut().link(here, there, roll(3) as f32);
            }
            (7..12, Some(agent)) => {
                let goals = [
                    Goal::at(there),
                    Goal::at(there).within(2).or_closest(),
                    Goal::flow(field),
                    Goal::entity(agents[0]).next_to(),
                ];
                game.agent(agent).insert(goals[roll(4)].clone());
                orders[kind(&game, agent)] += 1;
            }
            _ => {}
        }
        game.run(1);
        let mut held = std::collections::HashSet::new();
        for &agent in &agents {
            let (world, cell) = (game.app.world(), game.journey(agent).cell());
            let stands = |cell: Cell| game.nav().can_stand(cell, world.get(agent).unwrap());
            let is_sealed = || {
                ![Cell::X, Cell::Y, Cell::NEG_X, Cell::NEG_Y].iter().any(|&way| stands(cell + way))
            };
            assert!(
                stands(cell) || is_sealed() || world.get::<Solid>(agent).is_some(),
                "tick {tick}: {:?}",
                game.journey(agent)
            );
            assert!(world.get::<Solid>(agent).is_none() || held.insert(cell), "tick {tick}");
        }
        for event in game.log().iter().filter(|event| event.2 == Told::Arrived) {
            arrivals[kind(&game, event.1)] += 1;
        }
        game.app.world_mut().resource_mut::<Log>().events.clear();
        if tick % (ticks / 10) == 0 {
            // The rest are given another goal first, or one in a wall.
            let (orders, arrivals) = (std::mem::take(&mut orders), std::mem::take(&mut arrivals));
            assert!(
                (0..2).all(|kind| 5 * arrivals[kind] > 2 * orders[kind]),
                "tick {tick}: {arrivals:?} of {orders:?}"
            );
            pause();
        }
    }
}

#[test]
fn a_long_game_keeps_agents_out_of_walls_and_arriving() {
    play(10_000, || {});
}

#[test]
#[ignore = "takes minutes"]
#[cfg(target_os = "linux")]
fn a_million_ticks_take_no_more_memory_than_the_first_third() {
    let mut pages = Vec::new();
    play(1_000_000, || {
        let sizes = std::fs::read_to_string("/proc/self/statm").unwrap();
        pages.push(sizes.split(' ').nth(1).unwrap().parse::<u64>().unwrap());
    });
    println!("resident pages: {pages:?}");
    assert!(pages[9] < pages[2] + pages[2] / 20);
}
