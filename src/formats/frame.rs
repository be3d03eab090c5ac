//! Where a map's cells lie in the world, for whatever draws it.

use glam::Vec2;

use crate::geometry::{Bounds, Cell, Layout, Rows, Shape};

/// The point of a map that lies at the origin. Cells are as large as the file's tiles, and row 0 is at the top.
///
/// | The map is drawn by | Anchor |
/// | --- | --- |
/// | `bevy_ecs_tiled`, as it does by default | [`CornerTile`](Self::CornerTile) |
/// | the same with a `TilemapAnchor` | the one of that name |
/// | `bevy_ecs_ldtk`, as it does by default | [`BottomLeft`](Self::BottomLeft) |
/// | the same with `UseWorldTranslation` | [`World`](Self::World) |
/// | a `Sprite` of a picture | [`Center`](Self::Center) |
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(plugin, derive(bevy_reflect::Reflect), type_path = "bevy_courser::formats")]
#[non_exhaustive]
pub enum MapAnchor {
    /// The centre of the first tile of the last row.
    CornerTile,
    /// The map's bottom left corner.
    BottomLeft,
    /// Its top left corner.
    TopLeft,
    /// Its middle.
    Center,
    /// The origin of the editor's own coordinates: that of an LDtk world, or of a robot's map in metres.
    World,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub shape: Shape,
    /// For [`MapAnchor::World`].
    pub layout: Layout,
    /// The cells of the tiles in the map's corners, the bottom left first.
    pub corners: [Cell; 4],
    pub tile: Vec2,
}

impl Frame {
    /// For tiles that are just the cells of a layout.
    pub fn upright(shape: Shape, bounds: Bounds, layout: Layout) -> Self {
        let (layout, corners) =
            (layout.with_rows(Rows::Down), corners([bounds.min(), bounds.max()]));
        Self { shape, layout, corners, tile: layout.cell_size }
    }

    pub fn layout(&self, anchor: MapAnchor) -> Layout {
        let centres =
            self.corners.map(|it| self.layout.place(self.shape.centre(it), 0.0).truncate());
        let min = centres.into_iter().fold(Vec2::MAX, Vec2::min) - self.tile / 2.0;
        let max = centres.into_iter().fold(Vec2::MIN, Vec2::max) + self.tile / 2.0;
        let point = match anchor {
            MapAnchor::CornerTile => centres[0],
            MapAnchor::BottomLeft => min,
            MapAnchor::TopLeft => min.with_y(max.y),
            MapAnchor::Center => min.midpoint(max),
            MapAnchor::World => Vec2::ZERO,
        };
        self.layout.with_origin(self.layout.origin - point)
    }
}

/// The first of the last row comes first.
pub(super) fn corners([min, max]: [Cell; 2]) -> [Cell; 4] {
    [min.with_y(max.y), min, max, max.with_y(min.y)]
}
