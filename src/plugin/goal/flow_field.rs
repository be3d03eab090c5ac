//! Flow fields as entities.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

use crate::{
    field::{Field, Seeds, Values},
    geometry::Cell,
    map::{MapError, Profile},
    plugin::{NavGrid, OnGrid},
    query::Goals,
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
#[cfg_attr(feature = "serde", serde(try_from = "SavedField", into = "SavedField"))]
#[type_path = "bevy_courser::plugin::flow"]
pub struct FlowField {
    pub(super) seeds: Seeds,
    field: Option<Field>,
}

impl FlowField {
    /// Leads to the nearest of some cells.
    pub fn toward(goals: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        Self { seeds: Seeds::new(goals.into_iter().map(Into::into), Values::Equal), field: None }
    }

    /// Leads to the best of some cells, each with a [starting value](crate::Grid::weighted_field).
    ///
    /// # Errors
    /// If a value is not within a million of 0.
    pub fn weighted(
        goals: impl IntoIterator<Item = (impl Into<Cell>, f32)>,
    ) -> Result<Self, MapError> {
        let seeds =
            Seeds::with_values(goals.into_iter().map(|(cell, value)| (cell.into(), value)))?;
        Ok(Self { seeds, field: None })
    }

    /// Leads [away](crate::Grid::fleeing_field) from some cells. An agent arrives where it is safest.
    pub fn away_from(threats: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        Self {
            seeds: Seeds::new(threats.into_iter().map(Into::into), Values::Fleeing),
            field: None,
        }
    }

    /// The cell that it leads to from one, if any. An agent that must search makes for that.
    pub(super) fn end_from(&self, nav: &NavGrid, cell: Cell) -> Goals {
        let route = self.field.as_ref().and_then(|field| field.route(nav, cell).ok());
        route.map_or(Goals::Many([].into()), |route| Goals::One(route.aim()))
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
        flow.seeds.cells.to_vec()
    }
}

/// A list of cells. Any but a plain field begins with a mark that no grid reaches, and a weighted one
/// follows each cell with its value's bits, so that the record has one shape in every format.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
struct SavedField(Vec<Cell>);

#[cfg(feature = "serde")]
impl SavedField {
    const WEIGHTED: Cell = Cell::new(i32::MIN, 1);
    const FLEEING: Cell = Cell::new(i32::MIN, 2);
}

#[cfg(feature = "serde")]
impl From<FlowField> for SavedField {
    fn from(FlowField { seeds: Seeds { cells, values }, .. }: FlowField) -> Self {
        let pair = |(&cell, value): (&Cell, &f32)| [cell, Cell::new(value.to_bits() as i32, 0)];
        Self(match values {
            Values::Equal => cells.to_vec(),
            Values::Given(values) => [Self::WEIGHTED]
                .into_iter()
                .chain(cells.iter().zip(&*values).flat_map(pair))
                .collect(),
            Values::Fleeing => [&[Self::FLEEING], &cells[..]].concat(),
        })
    }
}

#[cfg(feature = "serde")]
impl TryFrom<SavedField> for FlowField {
    type Error = MapError;

    fn try_from(SavedField(cells): SavedField) -> Result<Self, MapError> {
        match cells.split_first() {
            Some((&SavedField::WEIGHTED, rest)) => Self::weighted(
                rest.as_chunks()
                    .0
                    .iter()
                    .map(|&[cell, bits]| (cell, f32::from_bits(bits.x as u32))),
            ),
            Some((&SavedField::FLEEING, threats)) => Ok(Self::away_from(threats.iter().copied())),
            _ => Ok(Self::toward(cells)),
        }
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
                flow.field = Some(Field::new(&nav.map, flow.seeds.clone(), profile));
            }
        }
    }
}
