//! Entities that write cost layers.

use std::collections::BTreeMap;

use bevy_ecs::{entity::EntityHashMap, prelude::*};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;

use super::{
    binding::{GridBinding, OnGrid},
    edits::LastSeen,
    space::Hierarchy,
};
use crate::{
    geometry::{Cell, Footprint, Moves, cells_between},
    grid::Grid,
    map::{CostLayer, MapError},
    plugin::{Journey, NavGrid, order::SpawnOrder},
};

/// Adds to a [`CostLayer`] around an entity, wherever that goes: a zone of control, a tower's reach
/// or a lamp's light. The plugin rewrites such a layer whole, so the game should not write it too.
///
/// ```
/// # use bevy_courser::prelude::*;
/// const THREAT: CostLayer = CostLayer(0);
/// let guard = (Agent::default(), Influence::new(THREAT, 2, 5.0));
/// let thief = (Agent::default(), Profile::default().with_layer(THREAT, 1.0)?);
/// # Ok::<(), bevy_courser::ProfileError>(())
/// ```
#[doc(alias("zone of control", "danger"))]
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Transform, Influencing, SpawnOrder)]
#[non_exhaustive]
#[type_path = "bevy_courser::plugin"]
pub struct Influence {
    /// The layer.
    pub layer: CostLayer,
    /// How far it reaches on its floor, as a [range](crate::Approach) of the grid's own profile would.
    pub range: u32,
    /// What it adds to each cell. One outside [`Grid::LAYER_VALUES`] is logged, and adds nothing.
    pub value: f32,
}

impl Influence {
    /// Sets all three fields.
    pub const fn new(layer: CostLayer, range: u32, value: f32) -> Self {
        Self { layer, range, value }
    }

    fn cells(self, nav: &NavGrid, middle: Cell) -> impl Iterator<Item = (Cell, f32)> {
        let [first, last] = nav.map.cells().floor_box(nav.map.lattice().floor(middle));
        let (reach, own) =
            (Cell::splat(self.range.min(1 << 15) as i32), Footprint::new(1, nav.shape()));
        let diagonals = *nav.profile().moves() != Moves::Four;
        let near = cells_between((middle - reach).max(first), (middle + reach).min(last));
        near.filter(move |&it| own.gap(middle, it, diagonals) <= self.range.into())
            .map(move |it| (it, self.value))
    }
}

#[derive(Component, Clone, Default)]
#[component(clone_behavior = Ignore)]
pub(in crate::plugin) struct Influencing(#[entities] GridBinding);

/// For each layer of a grid, what has written it and from which cells.
#[derive(Component, Clone, Default)]
#[component(clone_behavior = Ignore)]
pub(in crate::plugin) struct Written(BTreeMap<CostLayer, Vec<(Cell, Influence)>>);

pub(in crate::plugin) fn spread(
    mut entities: Query<(
        &Influence,
        &Transform,
        Option<&Journey>,
        Option<&OnGrid>,
        Option<&ChildOf>,
        &mut Influencing,
    )>,
    mut grids: Query<(Entity, &mut NavGrid, &LastSeen, &mut Written)>,
    hierarchy: Hierarchy,
) {
    let (only, mut sources) =
        (grids.single().ok().map(|(grid, ..)| grid), EntityHashMap::<Written>::default());
    for (&influence, transform, journey, on_grid, parent, mut influencing) in &mut entities {
        let binding = &mut influencing.0;
        binding.grid = binding.choose(on_grid, |it| grids.contains(it), only);
        let Some((grid, nav, ..)) = binding.grid.and_then(|grid| grids.get(grid).ok()) else {
            continue;
        };
        // An agent's `Transform` is between two ticks, by however much the frame rate has it.
        let cell = journey.filter(|it| it.grid() == Some(grid)).map_or_else(
            || nav.cell_of(transform.translation, [1; 2], &hierarchy.space(parent, grid)),
            Journey::cell,
        );
        let known = sources.entry(grid).or_default().0.entry(influence.layer).or_default();
        known.extend(nav.bounds().contains(cell).then_some((cell, influence)));
    }
    for (grid, mut nav, seen, mut written) in &mut grids {
        let new = sources.remove(&grid).unwrap_or_default();
        let old = std::mem::replace(&mut *written, new).0;
        for layer in written.0.keys().chain(old.keys().filter(|it| !written.0.contains_key(it))) {
            if written.0.get(layer) != old.get(layer) || !seen.is_the_same_grid(&nav) {
                write(&mut nav, *layer, written.0.get(layer).map_or(&[], Vec::as_slice));
            }
        }
    }
}

fn write(nav: &mut NavGrid, layer: CostLayer, sources: &[(Cell, Influence)]) {
    let (sound, unsound): (Vec<_>, Vec<_>) =
        sources.iter().copied().partition(|it| Grid::LAYER_VALUES.contains(&it.1.value));
    if let Some((cell, influence)) = unsound.first() {
        log::warn!(
            "the influence at {cell} adds nothing: {}",
            MapError::LayerValue(influence.value)
        );
    }
    let cells: Vec<_> = sound.into_iter().flat_map(|(cell, it)| it.cells(nav, cell)).collect();
    _ = nav.set_layer_cells(layer, cells);
}
