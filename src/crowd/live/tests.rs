//! A live crowd with no ECS: its agents are in a list.

use super::{Agents, Crowd, CrowdPermit, Mobility, Participant, Precedence, Surroundings};
use crate::{
    agent::{AgentId, AgentState, Answer, Destination, Movement, RequestQueue},
    geometry::{Bounds, Cell, Cost, Moves},
    index::IndexedMap,
    map::{Map, Profile, Terrain},
    query::{Approach, Goals, Query},
    route::Route,
};

/// Four ticks a step.
const ALLOWANCE: u64 = Cost::STEP.0 / 4;

struct List(Vec<(AgentState, Option<Route>)>);

impl Agents for List {
    fn edit<T>(&mut self, id: AgentId, edit: impl FnOnce(Participant) -> T) -> Option<T> {
        let (state, route) = self.0.get_mut(id.0 as usize)?;
        Some(edit(Participant {
            id,
            state,
            route: route.as_ref(),
            allowance: ALLOWANCE,
            step_time: 4,
            terrain_sets_pace: false,
            keeps_route: false,
            precedence: Precedence::default(),
            patience: 16,
            steps_left: None,
            mobility: Mobility::Yielding,
            is_self_moved: false,
        }))
    }
}

#[test]
fn two_agents_change_places_by_way_of_a_bay() {
    let terrain =
        [".......", "###.###"].concat().bytes().map(|it| Terrain((it == b'#').into())).collect();
    let map = &IndexedMap::new(
        Map::new(Bounds::new((0, 0), 7, 2).unwrap(), terrain),
        &Profile::new(Moves::Four),
        0,
    );
    let (mut crowd, queue, events) =
        (Crowd::default(), &mut RequestQueue::default(), &mut Vec::new());
    let (agents, ends) = (&mut List(vec![Default::default(); 2]), [Cell::ZERO, Cell::new(6, 0)]);
    for (nth, (state, _)) in agents.0.iter_mut().enumerate() {
        state.intent.set_destination(Destination {
            goals: Goals::One(ends[1 - nth]),
            approach: Approach::ON,
        });
        state.displace(AgentId(nth as u64), map, ends[nth], queue);
    }
    for _ in 0..64 {
        let newcomers =
            crowd.check_members(map, (0..).map(AgentId).zip(agents.0.iter().map(|it| &it.0)));
        crowd.admit(newcomers, Surroundings { map, agents, queue, events });
        while let Some(id) = queue.pop() {
            let (state, route) = &mut agents.0[id.0 as usize];
            let result = Query::default().finish(map, &state.request().unwrap(), &mut ());
            if let Answer::Adopted(new) = state.receive(result, map, || None) {
                *route = Some(new);
            }
        }
        crowd.book_steps(Surroundings { map, agents, queue, events }, 1, 1000);
        for (id, route) in crowd.take_routes() {
            agents.0[id.0 as usize].1 = Some(route);
        }
        for (id, (state, route)) in (0..).zip(&mut agents.0) {
            let mut permit = CrowdPermit::new(&mut crowd, AgentId(id), state);
            let mut movement = Movement {
                map,
                route: route.as_ref(),
                allowance: ALLOWANCE,
                terrain_sets_pace: false,
                steps_left: None,
                permit: Some(&mut permit),
            };
            movement.run(state, |_, _| {});
            permit.report(state, None);
        }
        assert!(agents.0[0].0.pose.point().distance(agents.0[1].0.pose.point()) > 0.7);
    }
    assert_eq!([agents.0[1].0.cell(), agents.0[0].0.cell()], ends);
}
