//! Random crowds, which must never overlap, and must get somewhere.

use bevy_courser::{Step, StepKind};
use proptest::prelude::*;

use super::*;
use crate::{
    Rng,
    oracle::{Pair, World, config, rich_worlds},
};

impl Game {
    /// Panics if two agents share a cell, or are drawn within 0.7 of one. Leapers may pass over others.
    pub fn assert_apart(&self, agents: &[Entity], under: impl Fn(Entity) -> Vec<(i32, i32)>) {
        let is_leaping = |agent| {
            let profile = self.app.world().get(agent).unwrap_or(self.nav().profile());
            matches!(profile.moves(), Moves::Knight | Moves::Custom(_))
        };
        for (index, &a) in agents.iter().enumerate() {
            for &b in &agents[..index] {
                let both = || format!("{:?}\n{:?}", self.journey(a), self.journey(b));
                assert!(under(a).iter().all(|cell| !under(b).contains(cell)), "{}", both());
                let gap = self.position(a).distance(self.position(b)) / 32.0;
                assert!(gap > 0.7 || is_leaping(a) || is_leaping(b), "{gap} apart: {}", both());
            }
        }
    }
}

fn room_for_all(world: &World, agents: usize) -> bool {
    let open = (0..world.terrain.len()).filter(|&at| world.price(world.cell(at)) > 0).count();
    open > 2 * (agents + 1) * (2 * world.unit_size as usize - 1).pow(2)
}

/// Lets every agent go, each to a goal of its own that it could reach alone. Returns how many set
/// out and how many arrived. The rest must have been reported stuck, or pushed where no route leads on.
fn finish(game: &mut Game, world: &World, agents: &[Entity]) -> [usize; 2] {
    game.app.world_mut().resource_mut::<CourserSettings>().budget = 250_000;
    for &agent in agents {
        game.agent(agent).remove::<(Paused, Pinned, Goal)>().insert(Agent::new(64.0));
    }
    game.run(40);
    let (mut rng, mut trips) = (Rng(3), Vec::new());
    for &agent in agents {
        let mut cells: Vec<_> =
            world.distances(game.journey(agent).cell().into()).into_keys().collect();
        cells.sort_unstable();
        let goal = cells[rng.below(cells.len())];
        game.agent(agent).insert(Goal::at(goal));
        trips.push((agent, goal));
    }
    game.app.world_mut().resource_mut::<Log>().events.clear();
    let is_waiting = |game: &Game, &(agent, goal): &(Entity, Pair)| {
        let told = game.told(agent);
        !told.contains(&Told::Arrived)
            && !told.contains(&Told::Stuck)
            && world.shortest(game.journey(agent).cell().into(), goal).is_ok()
    };
    // A link can take a thousand ticks.
    for _ in 0..100 {
        game.run(if trips.is_empty() { 0 } else { 100 });
        trips.retain(|trip| is_waiting(game, trip));
    }
    assert_eq!(trips.first().map(|trip| format!("{:?}", game.journey(trip.0))), None);
    [agents.len(), game.count(Told::Arrived)]
}

#[test]
fn solid_agents_never_overlap_or_stand_in_a_wall_and_nearly_all_arrive() {
    let totals = std::cell::Cell::new([0; 2]);
    proptest!(config(200), |(
        mut world in rich_worlds(16),
        script in prop::collection::vec((0..16_u8, any::<[u16; 3]>(), 0..6_u32), 20..160),
        budget in prop::sample::select(vec![250_000, 250_000, 40]),
    )| {
        let mut game = Game::with(world.cells(), CourserPlugin::default().with_budget(budget));
        let (mut agents, mut speeds) = (Vec::new(), [3.0, 8.0, 8.0, 21.0, 50.0, 300.0].into_iter().cycle());
        let mut buried = std::collections::HashMap::new();
        for (action, [here, there, pick], ticks) in script {
            let (cell, goal) = (world.open_cell(here.into()), Goal::at(world.open_cell((there % 97).into())));
            let place = game.standing_on(cell, world.unit_size);
            match (action, agents.get(usize::from(pick) % agents.len().max(1)).copied()) {
                (0..=4, _) if room_for_all(&world, agents.len()) => {
                    let agent = Agent::new(speeds.next().unwrap());
                    agents.push(game.spawn(cell, (Solid::with_patience(4), agent, goal, world.profile(), place)));
                }
                (5 | 6, _) => {
                    let (cell, mut edited) = (world.cell(here.into()), world.clone());
                    edited.set(cell, (there % 4) as u8);
                    if room_for_all(&edited, agents.len()) {
                        world = edited;
                        game.nav_mut().set(cell, Terrain((there % 4) as u8));
                    }
                }
                (7, Some(agent)) => {
                    agents.retain(|&other| other != agent);
                    game.agent(agent).despawn();
                }
                (8, Some(agent)) => _ = game.agent(agent).insert(place),
                (9, Some(agent)) if there % 2 == 0 => _ = game.agent(agent).insert(Pinned),
                (9, Some(agent)) => _ = game.agent(agent).insert(Paused),
                (10, Some(agent)) => _ = game.agent(agent).remove::<(Paused, Pinned)>(),
                (11, Some(agent)) => _ = game.agent(agent).remove::<Goal>(),
                (12, Some(agent)) => _ = game.agent(agent).insert(Agent::new(speeds.next().unwrap())),
                (_, Some(agent)) => _ = game.agent(agent).insert(goal),
                (_, None) => {}
            }
            for _ in 0..=ticks {
                game.run(1);
                game.assert_apart(&agents, |agent| world.under(game.journey(agent).cell().into()));
                for &agent in &agents {
                    let journey = game.journey(agent);
                    // One who is buried stays so, unless there is a free cell that it could have walked to.
                    let is_free = |cell| world.price(cell) > 0 && agents.iter().all(|&other| {
                        other == agent || !world.around(world.under(game.journey(other).cell().into()), 1).iter().any(|it| world.under(cell).contains(it))
                    });
                    let (x, y) = journey.cell().into();
                    let has_way_out = || [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].into_iter().any(is_free);
                    let ticks = buried.entry(agent).or_insert(0);
                    *ticks = if world.price((x, y)) == 0 && has_way_out() { *ticks + 1 } else { 0 };
                    prop_assert!(*ticks <= 32, "{:?}", journey);
                    if let (Status::Following, Some(route)) = (journey.status(), game.route(agent)) {
                        let is_legal = |step: Step| world.moves(step.from.into()).iter().any(|way| way.0 == step.to.into());
                        let ahead = journey.ahead(route);
                        prop_assert!(ahead.steps().all(|step| step.kind == StepKind::Link || is_legal(step)));
                    }
                }
            }
        }
        let [trips, arrivals] = finish(&mut game, &world, &agents);
        totals.update(|[all, arrived]| [all + trips, arrived + arrivals]);
    });
    let [trips, arrivals] = totals.get();
    assert!(trips > 500 && 10 * arrivals >= 9 * trips, "{arrivals} of {trips}");
}
