//! Barriers and heights.

use std::ops::RangeInclusive;

use super::Grid;
use crate::{
    geometry::{Cell, IntoCell},
    map::{Barrier, Height, MapError},
};

impl Grid {
    /// The heights that a cell may have. They are kept to a 3000th.
    pub const HEIGHTS: RangeInclusive<f32> = Height::RANGE;

    /// Puts a barrier on the side between two cells, for both directions. Two cells that lie one
    /// above the other share a side too.
    ///
    /// # Errors
    /// If either is outside the grid, or they share no side.
    pub fn set_barrier<F>(
        &mut self,
        a: impl IntoCell<F>,
        b: impl IntoCell<F>,
        barrier: Barrier,
    ) -> Result<(), MapError> {
        self.set_side([self.cell(a), self.cell(b)], [Some(barrier); 2])
    }

    /// Puts a barrier on the way from one cell to the next, and leaves the way back as it is: a
    /// ledge, a turnstile or a door that opens from one side.
    ///
    /// # Errors
    /// As for [`set_barrier`](Self::set_barrier).
    pub fn set_one_way_barrier<F>(
        &mut self,
        from: impl IntoCell<F>,
        to: impl IntoCell<F>,
        barrier: Barrier,
    ) -> Result<(), MapError> {
        let (from, to) = (self.cell(from), self.cell(to));
        self.set_side([from, to], [Some(barrier), self.barrier(to, from)])
    }

    /// Leaves the side between two cells bare, in both directions.
    pub fn remove_barrier<F>(&mut self, a: impl IntoCell<F>, b: impl IntoCell<F>) {
        // Where there is no side, there is nothing to remove.
        _ = self.set_side([self.cell(a), self.cell(b)], [None; 2]);
    }

    fn set_side(
        &mut self,
        side: [Cell; 2],
        [there, back]: [Option<Barrier>; 2],
    ) -> Result<(), MapError> {
        let (map, views) = self.map.edit();
        let [from, to] = map.check_side(side)?;
        map.set_barrier([from, to], there, views);
        map.set_barrier([to, from], back, views);
        Ok(())
    }

    /// [Sets](Self::set_barrier) many barriers. For a whole map it is much quicker than one at a time.
    ///
    /// # Errors
    /// As for one. Then none is set.
    pub fn set_barriers<F>(
        &mut self,
        barriers: impl IntoIterator<Item = (impl IntoCell<F>, impl IntoCell<F>, Barrier)>,
    ) -> Result<(), MapError> {
        let check =
            |(a, b, barrier)| Ok((self.map.check_side([self.cell(a), self.cell(b)])?, barrier));
        let checked: Vec<_> = barriers.into_iter().map(check).collect::<Result<_, _>>()?;
        let changes =
            checked.iter().filter(|it| self.map.cells().barrier(it.0) != Some(it.1)).count();
        self.map.edit_counted(2 * changes, checked, |map, ([a, b], barrier), views| {
            map.set_barrier([a, b], Some(barrier), views);
            map.set_barrier([b, a], Some(barrier), views);
        });
        Ok(())
    }

    /// What lies on the way from one cell to the next.
    pub fn barrier<F>(&self, from: impl IntoCell<F>, to: impl IntoCell<F>) -> Option<Barrier> {
        self.map.cells().barrier([self.cell(from), self.cell(to)])
    }

    /// Every barrier, row by row, with the cell that it is met from and the one beyond it. Most are
    /// listed once from each side.
    pub fn barriers(&self) -> impl Iterator<Item = (Cell, Cell, Barrier)> + use<> {
        self.map.cells().barriers.all().into_iter()
    }

    /// Sets how high a cell's ground lies above its floor. At first that is 0.
    ///
    /// A profile says how far it [climbs and drops](crate::Profile::with_climb), and high ground
    /// blocks sight. In the XZ plane a height is in world units, and agents follow the ground.
    ///
    /// # Errors
    /// If the cell is outside the grid, or the height outside [`Grid::HEIGHTS`].
    #[doc(alias("elevation", "heightmap"))]
    pub fn set_height<F>(&mut self, cell: impl IntoCell<F>, height: f32) -> Result<(), MapError> {
        let (cell, height) = (self.cell(cell), Height::new(height)?);
        self.bounds().node(cell).ok_or(MapError::Outside(cell))?;
        let (map, views) = self.map.edit();
        map.set_height(cell, height, views);
        Ok(())
    }

    /// Sets every cell's [height](Self::set_height), in the order of [`Bounds::cells`](crate::Bounds::cells).
    ///
    /// # Errors
    /// If there is not one for each cell, or any is outside [`Grid::HEIGHTS`]. Then none is set.
    pub fn set_heights(&mut self, heights: &[f32]) -> Result<(), MapError> {
        let cells = self.bounds().cells().zip(self.map.check_heights(heights)?);
        let changes: Vec<_> =
            cells.filter(|&(cell, height)| self.map.cells().height(cell) != height).collect();
        self.map.edit_counted(changes.len(), changes, |map, (cell, height), views| {
            map.set_height(cell, height, views);
        });
        Ok(())
    }

    /// A cell's height. It is 0 outside the grid.
    pub fn height<F>(&self, cell: impl IntoCell<F>) -> f32 {
        self.map.cells().height(self.cell(cell)).get()
    }

    /// Whether any cell's height is not 0. It may look at every cell.
    pub fn has_heights(&self) -> bool {
        self.map.cells().heights.iter().any(|&height| height != Height::default())
    }

    pub(crate) fn heights(&self) -> impl Iterator<Item = f32> {
        self.bounds().cells().map(|cell| self.height(cell))
    }
}
