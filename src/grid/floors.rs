//! Floors, and cells in three dimensions.

use glam::IVec3;

use super::Grid;
use crate::geometry::{Cell, IntoCell, Lattice};

impl Grid {
    /// So many [floors](Self::with_floors) of plain ground, each of so many columns and rows. The
    /// rows of all together count toward the limits, as in [`new`](Self::new).
    ///
    /// ```
    /// # use bevy_courser::prelude::*;
    /// let mut grid = Grid::new_3d(8, 8, 4).with_profile(Profile::default().flying());
    /// grid.fill((4, 0, 0), (4, 7, 2), Terrain::WALL);
    /// let route = grid.route((0, 0, 0), (7, 0, 0))?;
    /// assert_eq!(route.cells().map(|cell| grid.cell_3d(cell).z).max(), Some(3));
    /// # Ok::<(), NoRoute>(())
    /// ```
    #[doc(alias("voxels"))]
    pub fn new_3d(width: u32, rows: u32, floors: u32) -> Self {
        Self::new(width, rows.saturating_mul(floors)).with_floors(rows)
    }

    /// Divides the grid into floors of so many rows each, or with 0 makes it one again. Floor 0
    /// begins at row 0.
    ///
    /// No move, range or line of sight leads from one to the next. Units change floors by
    /// [links](Self::add_links), by [flying](crate::Profile::flying) or by
    /// [voxel steps](crate::Profile::with_voxel_steps). Pointy-top hexes line up only if `rows` is even.
    #[must_use]
    #[doc(alias("levels", "storeys", "z-levels"))]
    pub fn with_floors(mut self, rows: u32) -> Self {
        self.set_floors(rows);
        self
    }

    pub(crate) fn set_floors(&mut self, rows: u32) {
        let lattice = Lattice::new(self.shape(), rows);
        if lattice != self.map.lattice() {
            self.map.rebuild_after(|map| map.set_lattice(lattice));
        }
    }

    /// The rows in each floor, if it has floors.
    pub fn floor_rows(&self) -> Option<u32> {
        Some(self.map.lattice().rows()).filter(|&rows| rows > 0)
    }

    /// The cell at a column, a row and a floor. A row past the end of its floor is outside the grid.
    ///
    /// The grid's own methods take either form. This is for a [`Request`](crate::Request), a
    /// [`Link`](crate::Link) and others that have no grid to ask.
    #[inline]
    pub fn cell<F>(&self, cell: impl IntoCell<F>) -> Cell {
        self.map.lattice().cell(cell)
    }

    /// A cell's column, its row within its floor, and that floor.
    pub fn cell_3d(&self, cell: impl Into<Cell>) -> IVec3 {
        self.map.lattice().to_3d(cell.into())
    }
}
