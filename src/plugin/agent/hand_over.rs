//! Steps that the game takes over.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use super::journey::Journey;
use crate::{
    OnRemove,
    geometry::Step,
    map::Kind,
    plugin::{NavGrid, planner::Planner},
};

/// The plugin has stopped an agent before a door or a jump, as its profile [asks](crate::Profile::with_hand_over),
/// and leaves its `Transform` to the game. Remove this to let it go on.
///
/// If the game has moved it to the step's far end by then, the step is done. If it is still at the
/// near end, it takes the step itself. Anywhere else, it sets off afresh from there. A
/// [`Solid`](crate::Solid) one holds both cells meanwhile.
///
/// The plugin removes this itself if an edit blocks the step, and puts the agent back. If a link is
/// removed, the game may finish its jump, but an agent that is let go at the near end stays there.
///
/// ```
/// # use bevy_courser::prelude::*;
/// # use bevy_ecs::prelude::*;
/// # use bevy_transform::components::Transform;
/// fn jump(mut agents: Query<(Entity, &HandOver, &mut Transform)>, nav: Single<&NavGrid>, mut commands: Commands) {
///     for (agent, hand_over, mut transform) in &mut agents {
///         let landing = nav.position(hand_over.step.to);
///         transform.translation = transform.translation.move_towards(landing, 4.0);
///         if transform.translation == landing {
///             commands.entity(agent).remove::<HandOver>();
///         }
///     }
/// }
/// ```
#[doc(alias("off-mesh link", "door", "traversal"))]
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, storage = "SparseSet", clone_behavior = Ignore)]
#[non_exhaustive]
pub struct HandOver {
    /// The step that it waits to take.
    pub step: Step,
    /// The link, barrier or terrain that it has stopped for.
    pub kind: Kind,
}

/// Agents that have lost their [`HandOver`] since the last tick.
#[derive(Resource, Clone, Default)]
pub(in crate::plugin) struct Released(pub Vec<Entity>);

pub(in crate::plugin) fn note_release(removed: OnRemove<HandOver>, mut released: ResMut<Released>) {
    released.0.push(removed.entity);
}

pub(in crate::plugin) fn take_back(
    mut released: ResMut<Released>,
    mut agents: Query<(&mut Journey, &mut Transform), Without<HandOver>>,
    mut grids: Query<(&NavGrid, &mut Planner)>,
) {
    for entity in released.0.drain(..) {
        if let Ok((mut journey, mut transform)) = agents.get_mut(entity)
            && let Some((nav, mut planner)) =
                journey.grid().and_then(|grid| grids.get_mut(grid).ok())
            && journey.state.is_handed_over()
        {
            let (cell, point) = journey.locate(nav, journey.read(nav, transform.translation));
            if journey.state.take_back(cell, point) {
                journey.find(nav, &transform);
                journey.state.give_up_lost_link(entity.into(), &nav.map, &mut planner.queue);
            } else {
                // It is then placed like any other that the game has moved.
                transform.set_changed();
            }
        }
    }
}
