//! Where cells lie in a game's world.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

/// Places the plane of [`Shape::centre`](crate::Shape::centre) in the world.
///
/// By default cells are 32 units wide, in the XY plane, and cell (0, 0) has its lower left corner
/// at the origin.
///
/// ```
/// # use bevy_courser::{Plane, prelude::*};
/// let metres_of_ground = Layout::new(1.0).with_plane(Plane::Xz);
/// let centre = Shape::Square.centre(Cell::new(2, 0));
/// assert_eq!(metres_of_ground.to_world(centre, Default::default()).to_array(), [2.5, 0.0, -0.5]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Layout {
    /// The distance between the centres of cells that share a side, along each axis.
    pub cell_size: Vec2,
    /// Where the outer corner of cell (0, 0) lies, within the plane.
    pub origin: Vec2,
    /// The plane that agents move in. They keep their height above it, or in XZ above the ground.
    pub plane: Plane,
    /// Which way row numbers rise on screen.
    pub rows: Rows,
    /// Whether cells are diamonds, each [`cell_size`](Self::cell_size) wide and high. Columns then
    /// run up to the right, and rows up to the left.
    pub isometric: bool,
    /// How the grid is stacked, if it has storeys.
    pub floors: Option<Floors>,
}

/// Bands of rows that lie one above another. A `NavGrid` gives its grid the same
/// [floors](crate::Grid::with_floors).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Floors {
    /// The rows in each. Floor 0 begins at row 0.
    pub rows: u32,
    /// How far each is above the last, at right angles to the plane.
    pub height: f32,
}

/// The plane of the world that a grid lies in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Plane {
    /// The screen of a 2D game.
    #[default]
    Xy,
    /// The ground of a 3D game.
    Xz,
}

/// Which way row numbers rise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
            isometric: false,
            floors: None,
        }
    }

    /// Diamonds of a width and a height, with the lowest tip of cell (0, 0) at the origin.
    pub const fn isometric(width: f32, height: f32) -> Self {
        Self { cell_size: vec2(width, height), isometric: true, ..Self::new(1.0) }
    }

    /// Sets [`floors`](Self::floors).
    #[must_use]
    pub const fn with_floors(self, rows: u32, height: f32) -> Self {
        Self { floors: Some(Floors { rows, height }), ..self }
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

    /// The world position of a point given in cells, as high above its floor as `level` is.
    #[inline]
    pub fn to_world(&self, mut point: Vec2, level: Vec3) -> Vec3 {
        let mut height = self.split(level).1;
        if let Some(floors) = self.floors {
            let floor = (point.y / floors.rows as f32).floor();
            point.y -= floor * floors.rows as f32;
            height += (floor - floors.at(height)) * floors.height;
        }
        self.place(point, height)
    }

    /// The world position of a point of the plane, at a height off it.
    #[inline]
    pub(crate) fn place(&self, mut point: Vec2, height: f32) -> Vec3 {
        if self.isometric {
            point = vec2(point.x - point.y, point.x + point.y) / 2.0;
        }
        let flat = self.origin + point * self.scale();
        match self.plane {
            Plane::Xy => flat.extend(height),
            Plane::Xz => Vec3::new(flat.x, height, flat.y),
        }
    }

    /// A world position as a point in cells.
    #[inline]
    pub fn to_point(&self, position: Vec3) -> Vec2 {
        let (mut point, height) = self.read(position);
        if let Some(floors) = self.floors {
            // What is off the end of one floor counts as on its edge, and never as on the next.
            let rows = floors.rows as f32;
            point.y = point.y.min(rows - 0.01).max(0.0) + floors.at(height) * rows;
        }
        point
    }

    /// The inverse of [`place`](Self::place).
    #[inline]
    pub(crate) fn read(&self, position: Vec3) -> (Vec2, f32) {
        let (flat, height) = self.split(position);
        let point = (flat - self.origin) / self.scale();
        (if self.isometric { vec2(point.y + point.x, point.y - point.x) } else { point }, height)
    }

    /// A position within the plane, and its height off it.
    #[inline]
    fn split(&self, position: Vec3) -> (Vec2, f32) {
        match self.plane {
            Plane::Xy => (position.xy(), position.z),
            Plane::Xz => (position.xz(), position.y),
        }
    }

    #[inline]
    fn scale(&self) -> Vec2 {
        let rises = (self.rows == Rows::Up) == (self.plane == Plane::Xy);
        self.cell_size * vec2(1.0, if rises { 1.0 } else { -1.0 })
    }
}

impl Floors {
    /// The floor that a height belongs to. Something a little sunk into one is still on it.
    pub(crate) fn at(self, height: f32) -> f32 {
        (height / self.height + 0.1).floor()
    }
}
