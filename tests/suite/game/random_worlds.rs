//! Random games with barriers, heights, floors, cost layers and kinds of link. `worlds.rs` holds the
//! grid's own answers to an oracle, and these hold agents to those answers.

use bevy_courser::{Plane, StepKind};
use proptest::prelude::*;

use super::*;
use crate::{Rng, oracle::config};

const LAYER: CostLayer = CostLayer(1);
const DOOR: Barrier = Barrier(2);
const JUMP: LinkKind = LinkKind(2);

fn profile(rng: &mut Rng) -> Profile {
    let moves =
        [Moves::Four, Moves::EIGHT, Moves::Eight(Corners::Cut), Moves::Eight(Corners::Squeeze)];
    let mut profile = Profile::new(moves[rng.below(4)].clone()).with_cost(Terrain(2), 2.5).unwrap();
    let rules: [fn(Profile) -> Profile; 9] = [
        |it| it.with_cost(DOOR, 1.5).unwrap().with_hand_over(DOOR),
        |it| it.with_climb(1.0, 2.0).unwrap(),
        |it| it.with_layer(LAYER, 2.0).unwrap(),
        |it| it.with_diagonal_cost(1.0).unwrap(),
        |it| it.with_hand_over(JUMP),
        |it| it.with_size(2).unwrap(),
        |it| it.with_voxel_steps(1, 2).unwrap(),
        |it| it.with_headroom(2).unwrap(),
        Profile::flying,
    ];
    for rule in rules {
        profile = if rng.below(4) == 0 { rule(profile) } else { profile };
    }
    profile
}

fn any_cell(grid: &Grid, rng: &mut Rng) -> Cell {
    [grid.bounds().width(), grid.bounds().height()]
        .map(|side| rng.below(side as usize) as i32)
        .into()
}

/// Those that cannot be made are refused, which is as good a test.
fn edit(grid: &mut Grid, rng: &mut Rng) {
    let (cell, far) = (any_cell(grid, rng), any_cell(grid, rng));
    let next = cell + [Cell::X, Cell::Y, Cell::new(0, 6)][rng.below(3)];
    match rng.below(12) {
        0..4 => _ = grid.set(cell, Terrain([0, 0, 1, 2][rng.below(4)])),
        4 | 5 => _ = grid.set_barrier(cell, next, Barrier(rng.below(3) as u8)),
        6 => _ = grid.set_one_way_barrier(cell, next, Barrier::FENCE),
        7 => grid
            .barriers()
            .nth(rng.below(20))
            .into_iter()
            .for_each(|(a, b, _)| grid.remove_barrier(a, b)),
        8 => grid.set_height(cell, rng.below(4) as f32).unwrap(),
        9 => grid.set_layer_cells(LAYER, [(cell, 3.0), (far, 0.5)]).unwrap(),
        10 => {
            _ = grid.add_links(
                Link::new(cell, far, 1.0 + rng.below(6) as f32)
                    .unwrap()
                    .of_kind(LinkKind(rng.below(3) as u8))
                    .both_ways(),
            );
        }
        _ => {
            let link = grid.links().nth(rng.below(8));
            grid.remove_links(link);
        }
    }
}

/// Returns how many agents there were, and how many arrived once the edits had ended.
fn play(seed: u64) -> [usize; 2] {
    let rng = &mut Rng(seed);
    let shape = [
        Shape::Square,
        Shape::Square,
        Shape::Hex(Stagger::OddRows),
        Shape::Hex(Stagger::EvenColumns),
    ];
    let (floors, are_solid) = (1 + rng.below(3) as u32, rng.below(2) == 0);
    let mut grid =
        Grid::new_3d(10, 6, floors).with_shape(shape[rng.below(4)]).with_profile(profile(rng));
    (0..rng.below(40)).for_each(|_| edit(&mut grid, rng));
    let mut game = Game::new(grid);
    if rng.below(2) == 0 {
        game.nav_mut().layout = Layout::new(1.0).with_plane(Plane::Xz).with_floors(6, 8.0);
    }
    let mut agents = Vec::new();
    for _ in 0..4 {
        let (nav, mut agent) = (game.nav(), Agent::new([8.0, 21.0, 90.0][rng.below(3)]));
        let Some(cell) = nav.nearest_open(any_cell(nav, rng), nav.profile()) else { continue };
        let aside = nav.shape().unit_offset(nav.profile().size()).x;
        let place = nav.position(cell).lerp(nav.position(cell + 1), aside);
        let place =
            if nav.layout.floors.is_some() { place.with_y(nav.position(cell).y) } else { place };
        agent.smooth = rng.below(3) == 0;
        agents.push(game.spawn(cell, (agent, Transform::from_translation(place))));
        if are_solid {
            game.agent(agents[agents.len() - 1]).insert(Solid::default());
        }
    }
    for _ in 0..120 {
        match (rng.below(4), agents.get(rng.below(4))) {
            (0, _) => edit(&mut game.nav_mut(), rng),
            (1, Some(&agent)) if game.journey(agent).status() != Status::Following => {
                let goal = Goal::at(any_cell(game.nav(), rng));
                let goal =
                    [goal.clone(), goal.clone().next_to(), goal.between(2, 3).with_clear_shot()]
                        [rng.below(3)]
                    .clone();
                game.agent(agent).insert(goal);
            }
            _ => {}
        }
        tick(&mut game, &agents, rng, are_solid);
    }
    game.app.world_mut().resource_mut::<Log>().events.clear();
    agents.retain(|&agent| game.nav().is_open(game.journey(agent).cell()));
    for &agent in &agents {
        let range = game
            .nav()
            .range(game.journey(agent).cell(), 1000.0, game.nav().profile(), &[])
            .unwrap();
        let goal = range.cells().nth(rng.below(range.cells().count())).unwrap().0;
        game.agent(agent).insert(Goal::at(goal));
    }
    (0..500).for_each(|_| tick(&mut game, &agents, rng, are_solid));
    let arrivals = game.count(Told::Arrived);
    assert!(are_solid || arrivals == agents.len(), "seed {seed}: {:?}", game.log());
    [agents.len(), arrivals]
}

fn tick(game: &mut Game, agents: &[Entity], rng: &mut Rng, are_solid: bool) {
    let steps: Vec<_> =
        agents.iter().map(|&agent| game.journey(agent).step().map(|it| it.0)).collect();
    game.run(1);
    for (nth, &agent) in agents.iter().enumerate() {
        let (nav, journey) = (game.nav(), game.journey(agent));
        let (cell, profile) = (journey.cell(), nav.profile());
        assert!(
            !are_solid || agents[..nth].iter().all(|&other| game.journey(other).cell() != cell)
        );
        if let Some((step, _)) = journey.step()
            && step.kind != StepKind::Link
            && steps[nth].is_none_or(|last| last != step && last.from != step.to)
        {
            assert!(nav.step_cost(step.from, step.to, profile).is_some(), "{journey:?}");
        }
        let found = journey.request().map(|request| nav.find(&request));
        match (journey.status(), found) {
            (Status::Following, Some(found)) => {
                let ahead = journey.ahead(game.route(agent).unwrap());
                assert!(ahead.steps().all(|it| it.kind == StepKind::Link
                    || nav.step_cost(it.from, it.to, profile).is_some()));
                // Cost layers are no part of what remains, and a crowd may make that longer.
                if !are_solid && *profile == profile.clone().with_layer(LAYER, 0.0).unwrap() {
                    assert_eq!(
                        found.map(|route| route.cost()),
                        Ok(journey.remaining()),
                        "{journey:?}"
                    );
                }
            }
            (Status::Failed(_), Some(found)) => assert!(found.is_err(), "{journey:?}"),
            _ => {}
        }
        if rng.below(3) == 0 {
            game.agent(agent).remove::<HandOver>();
        }
    }
}

#[test]
fn agents_take_only_legal_steps_keep_shortest_routes_and_arrive() {
    let totals = std::cell::Cell::new([0; 2]);
    proptest!(config(150), |(seed: u64)| {
        let [agents, arrivals] = play(seed);
        totals.update(|[all, arrived]| [all + agents, arrived + arrivals]);
    });
    let [agents, arrivals] = totals.get();
    assert!(agents > 400 && 100 * arrivals >= 95 * agents, "{arrivals} of {agents}");
}
