//! Flow fields as entities.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

use crate::{
    agent::AgentState,
    field::{Field, Refill, Seeds, Values},
    geometry::Cell,
    map::{MapError, Profile},
    plugin::{
        CourserSettings, NavGrid, OnGrid, nav_grid::binding::GridBinding, order::SpawnOrder,
        planner::Planner,
    },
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
#[require(Flowing, SpawnOrder)]
#[type_path = "bevy_courser::plugin::flow"]
pub struct FlowField {
    pub(super) seeds: Seeds,
    field: Option<Arc<Field>>,
}

impl FlowField {
    /// Leads to the nearest of some cells.
    pub fn toward(goals: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        Self { seeds: Seeds::new(goals.into_iter().map(Into::into), Values::Equal), field: None }
    }

    /// Leads to the best of some cells, each with a [starting value](crate::Grid::weighted_field). An
    /// agent whose own profile or `Avoid` keeps it from that one makes for the nearest.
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

    /// The cell that it leads an agent to. One that must search makes for that.
    pub(super) fn end_for(&self, nav: &NavGrid, agent: &AgentState) -> Goals {
        let route = self.field.as_ref().and_then(|field| field.route(nav, agent.cell()).ok());
        route.map_or_else(|| self.any_end(), |route| Goals::One(route.aim()))
    }

    /// For an agent whose own rules keep it from where the field leads.
    pub(super) fn any_end(&self) -> Goals {
        Goals::Many(if self.seeds.flee() { Arc::default() } else { Arc::clone(&self.seeds.cells) })
    }

    /// The field as it was last repaired, or `None` while it is being filled with none to fall back on.
    /// On a large map, or with many fields, filling can take some ticks of the
    /// [budget](crate::CourserSettings::budget).
    pub fn field(&self) -> Option<&Field> {
        self.field.as_deref()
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

#[derive(Component, Clone, Default)]
#[component(clone_behavior = Ignore)]
pub(in crate::plugin) struct Flowing(#[entities] GridBinding);

/// Fields take turns at the allowance. Until one has caught up, its agents search for themselves.
pub(in crate::plugin) fn repair(
    mut flows: Query<(
        Entity,
        &mut FlowField,
        Option<&Profile>,
        Option<&OnGrid>,
        &mut Flowing,
        &SpawnOrder,
    )>,
    mut grids: Query<(Entity, &NavGrid, &mut Planner)>,
    settings: Res<CourserSettings>,
) {
    let only = grids.single().ok().map(|(grid, ..)| grid);
    for (.., on_grid, mut flowing, _) in &mut flows {
        let binding = &mut flowing.0;
        binding.grid = binding.choose(on_grid, |it| grids.contains(it), only);
    }
    for (grid, nav, mut planner) in &mut grids {
        let mut behind: Vec<_> =
            (flows.iter_mut().sort::<&SpawnOrder>().filter(|it| it.4.0.grid == Some(grid)))
                .map(|(entity, flow, profile, ..)| (entity, flow, profile.unwrap_or(nav.profile())))
                .filter(|(_, flow, profile)| {
                    !flow.field().is_some_and(|it| it.is_current(nav) && it.profile() == *profile)
                })
                .collect();
        let Planner { refill, allowance, ticks, .. } = &mut *planner;
        refill.take_if(|(owner, refill)| {
            !behind.iter().any(|it| it.0 == *owner && refill.is_for(&it.1.seeds, it.2))
        });
        let first = *ticks as usize % behind.len().max(1);
        behind.rotate_left(first);
        for (entity, mut flow, profile) in behind {
            // Nobody can search for the end of any other kind.
            let can_wait = flow.seeds.are_plain();
            if can_wait && *allowance == 0 {
                continue;
            }
            let is_refilling = refill.as_ref().is_some_and(|it| it.0 == entity);
            flow.field.take_if(|field| field.profile() != profile);
            if let Some(field) = flow.field.as_mut().filter(|_| !is_refilling) {
                // To give up is to fill afresh, so a repair that has begun may overdraw a little.
                let granted = (*allowance).max(settings.budget / 4);
                let mut left = granted;
                let is_repaired = Arc::make_mut(field).try_repair(&nav.map, &mut left);
                *allowance = allowance.saturating_sub(granted - left);
                if is_repaired {
                    continue;
                }
                // One that was left half mended is of no map. Any other is just out of date.
                flow.field.take_if(|field| field.is_current(nav));
            }
            if !can_wait || ((is_refilling || refill.is_none()) && *allowance > 0) {
                let begun = refill.take_if(|it| it.0 == entity).map(|it| it.1);
                let begun = begun.unwrap_or_else(|| {
                    Refill::begin(&nav.map, flow.seeds.clone(), profile, *allowance)
                });
                match begun.advance(&nav.map, allowance) {
                    Ok(field) => flow.field = Some(Arc::new(field)),
                    Err(paused) => *refill = Some((entity, *paused)),
                }
            }
        }
    }
}
