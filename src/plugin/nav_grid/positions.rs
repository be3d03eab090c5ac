//! Where a grid's cells are in the world.

use glam::{Quat, Vec2, Vec3, Vec4Swizzles};

use super::{NavGrid, Placement, space::Space};
use crate::{
    agent::Point,
    geometry::{Cell, Floors, IntoCell, Lattice, Plane},
};

impl NavGrid {
    /// The world position of a cell's centre, on its floor and its ground.
    pub fn position<F>(&self, cell: impl IntoCell<F>) -> Vec3 {
        self.position_of(self.centre(self.lattice().cell(cell)), 0.0, &Space::Shared)
    }

    /// The cell at a world position. It may be outside the grid.
    pub fn cell_at(&self, position: Vec3) -> Cell {
        self.locate(self.read(position, &Space::Shared)).0
    }

    /// The world positions of a cell's corners, with the cell scaled about its centre.
    pub fn outline(&self, cell: impl Into<Cell>, scale: f32) -> impl Iterator<Item = Vec3> {
        let (cell, shape) = (cell.into(), self.shape());
        let outward =
            move |corner: Vec2| (corner - shape.centre(cell)).extend(0.0).extend(0.0) * scale;
        shape
            .corners(cell)
            .map(move |it| self.position_of(self.centre(cell) + outward(it), 0.0, &Space::Shared))
    }

    /// The floors that its layout stacks.
    #[inline]
    pub(in crate::plugin) fn stack(&self) -> Option<Floors> {
        self.layout.floors.filter(|floors| floors.rows > 0 && floors.height.is_finite())
    }

    /// The grid's, with the floors of a layout that it may not have been told of yet.
    #[inline]
    pub(in crate::plugin) fn lattice(&self) -> Lattice {
        self.stack().map_or(self.map.lattice(), |floors| Lattice::new(self.shape(), floors.rows))
    }

    pub(in crate::plugin) fn centre(&self, cell: Cell) -> Point {
        self.lattice().centre(cell).extend(self.map.cells().height(cell).get())
    }

    /// Whether the ground's heights show in the world.
    #[inline]
    pub(in crate::plugin) fn has_hills(&self) -> bool {
        self.layout.plane == Plane::Xz && !self.map.cells().heights.is_empty()
    }

    /// How far off the plane the ground is at a point.
    #[inline]
    pub(in crate::plugin) fn elevation(&self, point: Point) -> f32 {
        let ground = if self.layout.plane == Plane::Xz { point.w } else { 0.0 };
        self.stack().map_or(ground, |floors| floors.height * point.z + ground)
    }

    #[inline]
    fn placement_in<'a>(&'a self, space: &'a Space) -> Option<&'a Placement> {
        match space {
            Space::Shared => self.placement.as_ref(),
            Space::Grid => None,
            Space::Other(placement) => Some(placement),
        }
    }

    /// The world position of a point, lifted off its ground.
    #[inline]
    pub(in crate::plugin) fn position_of(&self, point: Point, lift: f32, space: &Space) -> Vec3 {
        // Floors that are not stacked lie side by side, as their rows do.
        let band = if self.stack().is_some() { Vec2::ZERO } else { self.map.lattice().band() };
        let position = self.layout.place(point.xy() + band * point.z, self.elevation(point) + lift);
        self.placement_in(space).map_or(position, |[out, _]| out.transform_point3(position))
    }

    /// An offset within the plane, in cells, as one in the world.
    #[inline]
    pub(in crate::plugin) fn direction_of(&self, offset: Vec2, space: &Space) -> Vec3 {
        let offset = self.layout.with_origin(Vec2::ZERO).place(offset, 0.0);
        self.placement_in(space).map_or(offset, |[out, _]| out.transform_vector3(offset))
    }

    /// A world position as a point of the plane, in cells, and a level off it.
    #[inline]
    pub(in crate::plugin) fn read(&self, position: Vec3, space: &Space) -> (Vec2, f32) {
        let placement = self.placement_in(space);
        self.layout.read(placement.map_or(position, |[_, back]| back.transform_point3(position)))
    }

    /// The cell of what has been [read](Self::read), and the point on its ground.
    pub(in crate::plugin) fn locate(&self, (flat, level): (Vec2, f32)) -> (Cell, Point) {
        let lattice = self.lattice();
        let (cell, flat) = if let Some(floors) = self.stack() {
            // What is off the end of one floor counts as on its edge, and never as on the next.
            let on = |floor: i32| {
                let first = floor.saturating_mul(lattice.rows() as i32);
                let cell = self.cell_under(flat + lattice.band() * floor as f32);
                cell.with_y(cell.y.clamp(first, first.saturating_add(lattice.rows() as i32 - 1)))
            };
            let is_under = |&floor: &i32| floors.at(level - self.height(on(floor))) >= floor as f32;
            let [lowest, highest] =
                [self.bounds().min(), self.bounds().max()].map(|it| lattice.floor(it));
            let hilly = (lowest..=highest).rev().take_while(|_| self.has_hills()).find(is_under);
            (on(hilly.unwrap_or(floors.at(level) as i32)), flat)
        } else {
            let cell = self.cell_under(flat);
            (cell, flat - lattice.band() * lattice.floor(cell) as f32)
        };
        (cell, Point::new(flat.x, flat.y, lattice.floor(cell) as f32, self.height(cell)))
    }

    pub(super) fn cell_under(&self, point: Vec2) -> Cell {
        if point.abs().cmplt(Vec2::splat(1e9)).all() {
            self.shape().cell_at(point)
        } else {
            Cell::MIN
        }
    }

    /// The cell of something that covers so many columns and rows around a position.
    pub(in crate::plugin) fn cell_of(&self, position: Vec3, size: [u32; 2], space: &Space) -> Cell {
        let (flat, level) = self.read(position, space);
        self.locate((flat - Vec2::from(size.map(|side| self.shape().unit_offset(side).x)), level)).0
    }

    /// The rotation of something that goes from one point to another.
    pub(in crate::plugin) fn facing(&self, ends: [Point; 2], space: &Space) -> Option<Quat> {
        let [from, to] = ends.map(|end| self.position_of(end, 0.0, &Space::Grid));
        let (flat, across) = match (self.layout.plane, to - from) {
            (Plane::Xy, way) => (Quat::from_rotation_z(way.y.atan2(way.x)), way.with_z(0.0)),
            (Plane::Xz, way) => (Quat::from_rotation_y((-way.x).atan2(-way.z)), way.with_y(0.0)),
        };
        let board = self.placement_in(space).map(|[out, _]| out.to_scale_rotation_translation().1);
        across.try_normalize().map(|_| board.unwrap_or_default() * flat).filter(|it| it.is_finite())
    }
}
