//! Sends a group to a place, each to a point of its own.

use bevy_ecs::prelude::*;
use glam::Vec3;

use super::{FreeMoving, Goal, Journey, NavGrid, nav_grid::space::Space};
use crate::crowd::{
    formation::{self, Unit},
    free::Limits,
};

/// Gives each agent of a group a [`Goal`] of its own around a position.
///
/// The group keeps its shape where there is room, and no two of a size are sent across each other's
/// way. One that is scattered, or is sent into its own midst, closes up. If the position is blocked or cut off,
/// it goes as near as it can. Any agents may be mixed, whether [`FreeMoving`], [`Solid`](super::Solid) or neither.
///
/// ```
/// # use bevy_courser::prelude::*;
/// # use bevy_ecs::prelude::*;
/// # #[derive(Component)] struct Selected;
/// fn send(units: Query<Entity, With<Selected>>, nav: Single<&NavGrid>, mut commands: Commands) {
///     commands.queue(GroupOrder::new(&units, nav.position((30, 12))));
/// }
/// ```
#[doc(alias("formation", "squad", "move order"))]
#[derive(Clone, Debug)]
pub struct GroupOrder {
    agents: Vec<Entity>,
    position: Vec3,
}

impl GroupOrder {
    /// The position is as for [`Goal::position`]. The order of the agents makes no difference.
    pub fn new(agents: impl IntoIterator<Item = Entity>, position: Vec3) -> Self {
        Self { agents: agents.into_iter().collect(), position }
    }

    /// The goal that each agent would get, as for a preview or for [`Waypoints`](super::Waypoints).
    ///
    /// One that has had no tick yet, or for which there is no room, makes for the position itself.
    pub fn goals(&self, world: &World) -> Vec<(Entity, Goal)> {
        let mut agents: Vec<_> =
            self.agents.iter().filter_map(|&it| Some((it, world.get::<Journey>(it)?))).collect();
        agents.sort_by_key(|(entity, it)| (it.grid(), it.state.order, *entity));
        agents.dedup_by_key(|it| it.0);
        let goals = agents.chunk_by(|a, b| a.1.grid() == b.1.grid()).flat_map(|group| {
            let nav = group[0].1.grid().and_then(|grid| world.get::<NavGrid>(grid));
            let goals = nav.map_or_default(|nav| self.goals_on(nav, group, world));
            let goals = goals.into_iter().chain(std::iter::repeat(None));
            group.iter().zip(goals).map(|(it, goal)| {
                (it.0, goal.unwrap_or(Goal::position(self.position).or_closest()))
            })
        });
        goals.collect()
    }

    fn goals_on(
        &self,
        nav: &NavGrid,
        group: &[(Entity, &Journey)],
        world: &World,
    ) -> Vec<Option<Goal>> {
        let (cell, point) = nav.locate(nav.read(self.position, &Space::Shared));
        if !nav.bounds().contains(nav.bounds().clamp(cell))
            || !point.abs().cmplt(glam::Vec4::splat(1e7)).all()
        {
            return Vec::new();
        }
        let radius = |entity| world.get::<FreeMoving>(entity).map(|it| Limits::radius(it.radius));
        let units: Vec<_> = group
            .iter()
            .map(|(entity, it)| Unit { agent: &it.state, radius: radius(*entity) })
            .collect();
        let places = formation::places(&nav.map, &units, (cell, point.truncate().truncate()));
        let goal = |(unit, place): (&Unit, Option<formation::Place>)| {
            let (cell, point) = place?;
            let middle = point + nav.shape().unit_offset(unit.agent.profile(&nav.map).size());
            let position = nav.position_of(
                nav.centre(cell).with_x(middle.x).with_y(middle.y),
                0.0,
                &Space::Shared,
            );
            Some(unit.radius.map_or(Goal::at(cell), |_| Goal::position(position)).or_closest())
        };
        units.iter().zip(places).map(goal).collect()
    }
}

impl Command for GroupOrder {
    type Out = ();

    fn apply(self, world: &mut World) {
        for (agent, goal) in self.goals(world) {
            if let Ok(mut agent) = world.get_entity_mut(agent) {
                agent.insert(goal);
            }
        }
    }
}
