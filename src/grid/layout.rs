//! Where cells lie in a game's world.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

/// Places the plane of [`Shape::centre`](crate::Shape::centre) in the world.
///
/// By default cells are 32 units wide, in the XY plane, and cell (0, 0) has its lower left corner
/// at the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// The distance between the centres of cells that share a side, along each axis.
    pub cell_size: Vec2,
    /// Where the outer corner of cell (0, 0) lies, within the plane.
    pub origin: Vec2,
    /// The plane that agents move in. Their third coordinate is left alone.
    pub plane: Plane,
    /// Which way row numbers rise on screen.
    pub rows: Rows,
}

/// The plane of the world that a grid lies in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Plane {
    /// The screen of a 2D game.
    #[default]
    Xy,
    /// The ground of a 3D game.
    Xz,
}

/// Which way row numbers rise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rows {
    /// Toward +Y in the XY plane, and toward −Z, away from Bevy's default camera, in the XZ plane.
    #[default]
    Up,
    /// Toward −Y or +Z: row 0 is at the top, as in a map file.
    Down,
}

impl Default for Layout {
    fn default() -> Self {
        Self::new(32.0)
    }
}

impl Layout {
    /// The default layout, with cells of another size.
    pub const fn new(cell_size: f32) -> Self {
        Self {
            cell_size: Vec2::splat(cell_size),
            origin: Vec2::ZERO,
            plane: Plane::Xy,
            rows: Rows::Up,
        }
    }

    /// Sets [`origin`](Self::origin).
    #[must_use]
    pub const fn with_origin(self, origin: Vec2) -> Self {
        Self { origin, ..self }
    }

    /// Sets [`plane`](Self::plane).
    #[must_use]
    pub const fn with_plane(self, plane: Plane) -> Self {
        Self { plane, ..self }
    }

    /// Sets [`rows`](Self::rows).
    #[must_use]
    pub const fn with_rows(self, rows: Rows) -> Self {
        Self { rows, ..self }
    }

    /// The world position of a point given in cells, at the same height off the plane as `level`.
    pub fn to_world(&self, point: Vec2, level: Vec3) -> Vec3 {
        let flat = self.origin + point * self.scale();
        match self.plane {
            Plane::Xy => flat.extend(level.z),
            Plane::Xz => Vec3::new(flat.x, level.y, flat.y),
        }
    }

    /// A world position as a point in cells.
    pub fn to_point(&self, position: Vec3) -> Vec2 {
        let flat = match self.plane {
            Plane::Xy => position.xy(),
            Plane::Xz => position.xz(),
        };
        (flat - self.origin) / self.scale()
    }

    fn scale(&self) -> Vec2 {
        let rises = (self.rows == Rows::Up) == (self.plane == Plane::Xy);
        self.cell_size * vec2(1.0, if rises { 1.0 } else { -1.0 })
    }
}
