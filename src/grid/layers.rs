//! Cost layers.

use std::ops::RangeInclusive;

use super::Grid;
use crate::{
    geometry::IntoCell,
    map::{CostLayer, LayerValues, MapError},
};

impl Grid {
    /// The values that a cost layer may have. They are kept to hundredths.
    pub const LAYER_VALUES: RangeInclusive<f32> = LayerValues::RANGE;

    /// Rewrites a cost layer, with a value for each cell in the order of [`Bounds::cells`](crate::Bounds::cells).
    ///
    /// It takes one pass over the values, and spoils no index, so a game may do it in every tick.
    ///
    /// # Errors
    /// If there is not one value for each cell, or any is outside [`Grid::LAYER_VALUES`].
    pub fn set_layer(&mut self, layer: CostLayer, values: &[f32]) -> Result<(), MapError> {
        let (map, views) = self.map.edit();
        map.set_layer(layer, values, views)
    }

    /// Rewrites a cost layer as 0 everywhere but on some cells. The values of a cell that is listed
    /// again add up, and cells outside the grid are passed over.
    ///
    /// # Errors
    /// If any value is outside [`Grid::LAYER_VALUES`].
    pub fn set_layer_cells<F>(
        &mut self,
        layer: CostLayer,
        cells: impl IntoIterator<Item = (impl IntoCell<F>, f32)>,
    ) -> Result<(), MapError> {
        let cells: Vec<_> =
            cells.into_iter().map(|(cell, value)| (self.cell(cell), value)).collect();
        let (map, views) = self.map.edit();
        map.set_layer_cells(layer, &cells, views)
    }

    /// Sets a cost layer to 0 everywhere, which frees it.
    pub fn clear_layer(&mut self, layer: CostLayer) {
        let (map, views) = self.map.edit();
        map.replace_layer(layer, vec![0; map.bounds().area()], views);
    }

    /// A cost layer's value on a cell. It is 0 outside the grid, and in a layer never written.
    pub fn layer_value<F>(&self, layer: CostLayer, cell: impl IntoCell<F>) -> f32 {
        let found = self.map.cells().layers.get(&layer).zip(self.bounds().node(self.cell(cell)));
        found.map_or(0.0, |(layer, node)| LayerValues::decode(layer.hundredths[node as usize]))
    }

    /// The cost layers that are not all 0, in order.
    pub fn layers(&self) -> impl Iterator<Item = CostLayer> {
        self.map.cells().layers.keys().copied()
    }
}
