//! Flow fields as entities.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

use crate::{
    field::Field,
    geometry::Cell,
    map::Profile,
    plugin::{NavGrid, OnGrid},
};

/// A [`Field`] that the plugin keeps repaired, for any number of agents with [`Goal::flow`](crate::Goal::flow).
///
/// It is for the grid's own profile, unless its entity has a [`Profile`]. To change its goals,
/// insert another.
///
/// ```
/// # use bevy_courser::prelude::*;
/// # fn spawn(mut commands: bevy_ecs::system::Commands) {
/// let to_the_exit = commands.spawn(FlowField::toward([(30, 8)])).id();
/// commands.spawn_batch(vec![Goal::flow(to_the_exit); 500]);
/// # }
/// ```
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(opaque)]
#[reflect(Component, Clone)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
#[cfg_attr(feature = "serde", serde(from = "Vec<Cell>", into = "Vec<Cell>"))]
#[type_path = "bevy_courser::plugin::flow"]
pub struct FlowField {
    pub(super) goals: Arc<[Cell]>,
    field: Option<Field>,
}

impl FlowField {
    /// Leads to the nearest of some cells.
    pub fn toward(goals: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        Self { goals: goals.into_iter().map(Into::into).collect(), field: None }
    }

    /// The field as of the last tick, once there has been one.
    pub fn field(&self) -> Option<&Field> {
        self.field.as_ref()
    }
}

impl From<Vec<Cell>> for FlowField {
    fn from(goals: Vec<Cell>) -> Self {
        Self::toward(goals)
    }
}

impl From<FlowField> for Vec<Cell> {
    fn from(flow: FlowField) -> Self {
        flow.goals.to_vec()
    }
}

pub(in crate::plugin) fn repair(
    mut flows: Query<(&mut FlowField, Option<&Profile>, Option<&OnGrid>)>,
    grids: Query<&NavGrid>,
) {
    for (mut flow, profile, on_grid) in &mut flows {
        let nav = on_grid.map_or_else(|| grids.single().ok(), |named| grids.get(named.0).ok());
        let Some(nav) = nav else { continue };
        let profile = profile.unwrap_or(nav.profile());
        match flow
            .field()
            .filter(|field| field.profile() == profile)
            .map(|field| field.is_current(nav))
        {
            Some(true) => {}
            Some(false) => flow.field.iter_mut().for_each(|field| field.repair(nav)),
            None => {
                flow.field = Some(nav.flow_field(flow.goals.iter().copied(), profile));
            }
        }
    }
}
