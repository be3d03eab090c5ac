//! Random games, held to the oracle.

use bevy_courser::StepKind;
use proptest::prelude::*;

use super::*;
use crate::oracle::{config, rich_worlds, units};

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn no_agent_is_ever_in_a_wall_and_every_route_stays_shortest(
        mut world in rich_worlds(14),
        trips in prop::collection::vec((any::<[u16; 2]>(), 1.0..40_f32), 1..12),
        script in prop::collection::vec((any::<[u16; 2]>(), 0..7_u8, 1..6_u32), 1..50),
        budget in prop::sample::select(vec![250_000, 250_000, 12]),
    ) {
        prop_assume!(world.price(world.open_cell(0)) > 0);
        let refuge = world.under(world.open_cell(0));
        let mut game = Game::with(world.cells(), CourserPlugin::default().with_budget(budget));
        let agents: Vec<_> = trips.iter().map(|&(ends, speed)| {
            let [start, goal] = ends.map(|end| world.open_cell(end.into()));
            let mut agent = Agent::new(speed);
            agent.smooth = ends[0] % 3 == 0;
            let field = game.app.world_mut().spawn((FlowField::toward([goal]), world.profile())).id();
            let goal = if ends[1] % 3 == 0 { Goal::flow(field) } else { Goal::at(goal) };
            game.spawn(start, (goal, agent, world.profile(), game.standing_on(start, world.unit_size)))
        }).collect();
        game.run(1);
        for ([at, who], terrain, ticks) in script {
            let cell = world.cell(at.into());
            if terrain > 4 {
                game.agent(agents[usize::from(who) % agents.len()]).insert(Goal::at(cell));
            } else if !refuge.contains(&cell) {
                world.set(cell, terrain);
                game.nav_mut().set(cell, Terrain(terrain));
            }
            game.run(ticks);
            for &agent in &agents {
                let journey = game.journey(agent);
                let here = journey.cell().into();
                if world.price(here) == 0 {
                    prop_assert!(world.is_sealed(here) && journey.status() != Status::Following, "{:?}", journey);
                    continue;
                }
                let Some(request) = journey.request() else { continue };
                let shortest = world.shortest(here, request.goals()[0].into());
                match journey.status() {
                    Status::Following => {
                        let ahead = journey.ahead(game.route(agent).unwrap());
                        prop_assert_eq!(Ok(world.audit(&ahead, here, request.goals()[0].into())), shortest);
                        prop_assert_eq!(Ok(units(journey.remaining())), shortest);
                    }
                    Status::Failed(_) => prop_assert!(shortest.is_err()),
                    status => prop_assert!(budget == 12, "{:?}", status),
                }
                if let Some((step, done)) = journey.step() && step.kind == StepKind::Walk && done < 0.4 {
                    prop_assert!(world.price(step.from.into()) > 0, "{:?}", journey);
                }
            }
        }
    }
}
