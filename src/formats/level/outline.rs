//! Shapes, as the centres that they cover and the steps that they cross.

use std::{f64::consts::TAU, rc::Rc};

use glam::{DAffine2, DVec2, IVec2, dvec2, ivec2};

use crate::{
    formats::{Fault, frame::corners},
    geometry::{Bounds, Cell, Shape},
};

/// The axial offsets of the steps across a cell's sides, one of each opposite pair. Squares have the first two.
pub(super) const STEPS: [IVec2; 3] = [ivec2(1, 0), ivec2(0, 1), ivec2(1, -1)];
/// Shapes are moved by so much of a cell, so that no line that an editor snaps runs just through a
/// centre. Every line then has two clear sides, and no step slips through it.
const NUDGE: DVec2 = dvec2(-1e-5, -1.618_034e-5);

/// How an editor's pixels lie on the cells.
#[derive(Clone, Copy)]
pub(in crate::formats) struct Projection {
    pub shape: Shape,
    /// From pixels to the plane in which the centre of each cell has its axial coordinates.
    pub to_axial: DAffine2,
    /// The pixels of the box round a cell.
    pub cell: DVec2,
}

impl Projection {
    /// Upright squares, with the corner of cell (0, 0) at some pixel.
    pub fn upright(cell: DVec2, origin: DVec2) -> Self {
        let to_pixels = DAffine2::from_scale_angle_translation(cell, 0.0, origin + cell / 2.0);
        Self { shape: Shape::Square, to_axial: to_pixels.inverse(), cell }
    }

    /// The cell under a pixel. One on a border belongs to the later cell.
    pub fn cell_at(&self, pixel: DVec2) -> Cell {
        let axial = (self.to_axial.transform_point2(pixel) - NUDGE)
            .clamp(DVec2::splat(-1e8), DVec2::splat(1e8));
        let (near, rest) = (axial.round().as_ivec2(), (axial - axial.round()).as_vec2());
        if self.shape == Shape::Square {
            return near;
        }
        let centre = |axial| self.shape.centre(self.shape.to_cell(axial));
        let [origin, x, y] = [IVec2::ZERO, IVec2::X, IVec2::Y].map(centre);
        let beside = self.shape.cell_at(origin + (x - origin) * rest.x + (y - origin) * rest.y);
        self.shape.to_cell(near + self.shape.to_axial(beside))
    }

    /// The least and the greatest axial coordinates of some cells.
    pub(super) fn span(&self, bounds: Bounds) -> [IVec2; 2] {
        let corners = corners([bounds.min(), bounds.max()]);
        let axial = corners.map(|it| self.shape.to_axial(it));
        [
            axial.into_iter().fold(IVec2::MAX, IVec2::min),
            axial.into_iter().fold(IVec2::MIN, IVec2::max),
        ]
    }
}

/// All but the last two span from 0 to 1.
#[derive(Clone)]
pub(in crate::formats) enum Figure {
    Point,
    Box,
    Ellipse,
    Capsule,
    Polygon(Rc<[DVec2]>),
    Polyline(Rc<[DVec2]>),
}

#[derive(Clone)]
pub(in crate::formats) struct Outline {
    pub figure: Figure,
    pub placement: DAffine2,
}

/// What is left of the time that a level's shapes may take, in cells covered.
pub(super) struct Work(u64);

impl Default for Work {
    fn default() -> Self {
        Self(super::MAX_TILES)
    }
}

impl Work {
    #[inline]
    pub fn spend(&mut self, amount: usize) -> Result<(), Fault> {
        let left = self.0.checked_sub(amount as u64);
        self.0 = left.ok_or_else(|| Fault::invalid("its shapes cover too many cells in all"))?;
        Ok(())
    }
}

/// What a shape does to a cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    Covers,
    /// The step from it that has some place in [`STEPS`].
    Crosses(u8),
}

impl Outline {
    pub(super) fn points(&self, work: &mut Work) -> Result<Vec<DVec2>, Fault> {
        let rounded = |radii: DVec2| {
            let ways = (0..32_u8).map(|nth| DVec2::from_angle((f64::from(nth) + 0.5) * TAU / 32.0));
            ways.map(|way| 0.5 + (0.5 - radii) * way.signum() + radii * way).collect()
        };
        let points: Vec<_> = match &self.figure {
            Figure::Point => vec![DVec2::ZERO],
            Figure::Box => vec![DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y],
            Figure::Ellipse => rounded(DVec2::splat(0.5)),
            Figure::Capsule => {
                let sides = dvec2(self.placement.x_axis.length(), self.placement.y_axis.length());
                rounded(sides.min_element() / sides.max(DVec2::splat(1e-9)) / 2.0)
            }
            Figure::Polygon(points) | Figure::Polyline(points) => points.to_vec(),
        };
        work.spend(16 * (points.len() + 2))?;
        Ok(points.into_iter().map(|it| self.placement.transform_point2(it)).collect())
    }

    /// Marks cells by their axial coordinates, from those of a `span`, and at most one beyond it.
    pub(super) fn draw(
        &self,
        (shape, to_axial): (Shape, DAffine2),
        [min, max]: [IVec2; 2],
        work: &mut Work,
        mut mark: impl FnMut(IVec2, Mark),
    ) -> Result<(), Fault> {
        let mut points = self.points(work)?;
        for point in &mut points {
            *point = to_axial.transform_point2(*point) + NUDGE;
        }
        let is_closed = !matches!(self.figure, Figure::Polyline(_));
        points.extend(points.first().copied().filter(|_| is_closed));
        let mut rows = Vec::new();
        for (nth, step) in (0..).zip(&STEPS[..if shape == Shape::Square { 2 } else { 3 }]) {
            // Steps of one kind lie end to end in lines. Each has a number, and a coordinate that rises along it.
            let (across, along) =
                (ivec2(step.y.abs(), step.x), if step.x == 0 { IVec2::Y } else { IVec2::X });
            let first_of = |line| if step.x == 0 { ivec2(line, 0) } else { ivec2(0, line) };
            for ends in
                points.array_windows::<2>().filter(|ends| ends.iter().all(|it| it.is_finite()))
            {
                let [a, b] = ends.map(|it| dvec2(it.dot(along.into()), it.dot(across.into())));
                let lines = (a.y.min(b.y).ceil() as i32).max(min.dot(across))
                    ..(a.y.max(b.y).ceil() as i32).min(max.dot(across) + 1);
                work.spend(16 * lines.len())?;
                for line in lines {
                    let at = a.x + (b.x - a.x) * ((f64::from(line) - a.y) / (b.y - a.y));
                    let at = (at.floor() as i32).clamp(min.dot(along) - 1, max.dot(along));
                    mark(first_of(line) + step * at, Mark::Crosses(nth));
                    rows.extend((nth == 0 && is_closed).then_some((line, at + 1)));
                }
            }
        }
        rows.sort_unstable();
        for &[(y, left), (_, right)] in rows.as_chunks().0 {
            work.spend((left..right).len())?;
            (left..right).for_each(|x| mark(ivec2(x, y), Mark::Covers));
        }
        Ok(())
    }
}
