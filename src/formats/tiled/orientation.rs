//! Where Tiled draws a map's tiles and objects, and which cells those are.
//!
//! A staggered map's diamonds are squares in all but their numbers. They are numbered afresh as an
//! isometric map's are, from the same first tile, so that neighbours are one apart.

use glam::{DAffine2, DMat2, DVec2, Vec2, dvec2};

use super::element::Element;
use crate::{
    formats::{
        Fault,
        frame::{Frame, corners},
        level::{Projection, Visit},
    },
    geometry::{Bounds, Cell, Layout, Rows, Shape, Stagger, cells_between},
};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Orthogonal,
    Isometric,
    /// With how long the straight sides of a hex are.
    Hexagonal(Stagger, f64),
    Staggered(Stagger),
}

#[derive(Clone, Copy)]
pub(super) struct Orientation {
    kind: Kind,
    /// The pixels of a tile, as the file has them.
    tile: Vec2,
    /// The tiles, as Tiled numbers them, and the cells that those span.
    pub tiles: Bounds,
    pub bounds: Bounds,
    pub projection: Projection,
}

/// From the coordinates of objects on isometric tiles of some size to pixels from the top of the first.
pub(super) fn isometric(tile: DVec2) -> DAffine2 {
    let half_width = tile.x / tile.y / 2.0;
    DAffine2::from_mat2(DMat2::from_cols(dvec2(half_width, 0.5), dvec2(-half_width, 0.5)))
}

impl Kind {
    fn of(map: &Element) -> Result<Self, Fault> {
        let stagger = match (map.get("staggeraxis"), map.get("staggerindex")) {
            (Some("x"), Some("even")) => Stagger::EvenColumns,
            (Some("x"), _) => Stagger::OddColumns,
            (_, Some("even")) => Stagger::EvenRows,
            _ => Stagger::OddRows,
        };
        match map.get("orientation").unwrap_or("orthogonal") {
            // An oblique map is only drawn askew.
            "orthogonal" | "oblique" => Ok(Self::Orthogonal),
            "isometric" => Ok(Self::Isometric),
            "hexagonal" => {
                Ok(Self::Hexagonal(stagger, map.number_or("hexsidelength", 0_u16)?.into()))
            }
            "staggered" => Ok(Self::Staggered(stagger)),
            other => Err(map.error(format_args!("{other:?} is not one of Tiled's orientations"))),
        }
    }

    /// The size that tiles are laid out by. Where they interlock, Tiled makes each slope a whole number of pixels.
    fn whole(self, size: DVec2) -> DVec2 {
        let straight = match self {
            Self::Hexagonal(stagger, flank) => stagger.as_rows(dvec2(0.0, flank)),
            Self::Staggered(_) => DVec2::ZERO,
            _ => return size,
        };
        (((size - straight) / 2.0).floor() * 2.0 + straight).max(DVec2::ONE)
    }

    /// The pixel at the centre of a tile.
    fn centre(self, tile: Cell, size: DVec2) -> DVec2 {
        let (stagger, flank) = match self {
            Self::Orthogonal => return (tile.as_dvec2() + 0.5) * size,
            Self::Isometric => {
                return isometric(size).transform_point2((tile.as_dvec2() + 0.5) * size.y);
            }
            Self::Hexagonal(stagger, flank) => (stagger, flank),
            Self::Staggered(stagger) => (stagger, 0.0),
        };
        let (tile, size) = (stagger.as_rows(tile), stagger.as_rows(size));
        let shift = if (tile.y & 1 == 0) == stagger.shifts_even() { 0.5 } else { 0.0 };
        let corner =
            dvec2((f64::from(tile.x) + shift) * size.x, f64::from(tile.y) * size.y.midpoint(flank));
        stagger.as_rows(corner + size / 2.0)
    }
}

impl Orientation {
    pub fn of(map: &Element, tiles: Bounds) -> Result<Self, Fault> {
        let (kind, size) =
            (Kind::of(map)?, map.pair_or("tilewidth", "tileheight", DVec2::splat(32.0))?);
        if !(size.cmpge(DVec2::ONE).all() && size.cmplt(DVec2::splat(1e6)).all()) {
            return Err(map.error("its tiles must be from 1 to a million pixels a side"));
        }
        let (tile, size) = (size.as_vec2(), kind.whole(size));
        let shape = if let Kind::Hexagonal(stagger, _) = kind {
            Shape::Hex(stagger)
        } else {
            Shape::Square
        };
        let like = if let Kind::Staggered(_) = kind { Kind::Isometric } else { kind };
        let [x, y] = [Cell::X, Cell::Y]
            .map(|it| like.centre(shape.to_cell(it), size) - like.centre(Cell::ZERO, size));
        let to_axial = DAffine2::from_cols(x, y, kind.centre(Cell::ZERO, size)).inverse();
        let mut own = Self {
            kind,
            tile,
            tiles,
            bounds: tiles,
            projection: Projection { shape, to_axial, cell: size },
        };
        if let Kind::Staggered(_) = kind {
            // The furthest in each way is a corner tile, or one beside that.
            let near = corners([tiles.min(), tiles.max()]).into_iter();
            let near = near.flat_map(|it| cells_between(it - 1, it + 1));
            let cells = near.filter(|&it| tiles.contains(it)).map(|it| own.cell(it, DVec2::ZERO));
            let (min, max) =
                cells.fold((Cell::MAX, Cell::MIN), |(min, max), it| (min.min(it), max.max(it)));
            let size = (max - min + 1).as_uvec2();
            own.bounds = Bounds::new(min, size.x, size.y).map_err(Fault::invalid)?;
        }
        Ok(own)
    }

    /// The cell under a tile that is drawn at an offset in pixels.
    pub fn cell(&self, tile: Cell, offset: DVec2) -> Cell {
        self.projection.cell_at(self.kind.centre(tile, self.projection.cell) + offset)
    }

    /// Whether a row of tiles at an offset is a row of cells.
    pub fn keeps_rows(&self, offset: DVec2) -> bool {
        match self.kind {
            Kind::Orthogonal | Kind::Isometric => true,
            Kind::Hexagonal(..) => offset == DVec2::ZERO,
            Kind::Staggered(_) => false,
        }
    }

    /// What is left of an offset once it has moved tiles to other cells.
    pub fn remainder(&self, offset: DVec2) -> DVec2 {
        let Projection { shape, to_axial, .. } = self.projection;
        let moved = shape.to_axial(self.cell(Cell::ZERO, offset)).as_dvec2();
        offset - to_axial.inverse().transform_vector2(moved)
    }

    pub fn is_isometric(&self) -> bool {
        self.kind == Kind::Isometric
    }

    pub fn has_diamonds(&self) -> bool {
        matches!(self.kind, Kind::Isometric | Kind::Staggered(_))
    }

    /// From the coordinates of objects to pixels.
    pub fn to_pixels(self) -> DAffine2 {
        if self.is_isometric() { isometric(self.projection.cell) } else { DAffine2::IDENTITY }
    }

    /// Visits the cells that have a tile of the map, unless all do.
    pub fn floor(self) -> Option<Box<dyn Fn(Visit)>> {
        let visit_all = move |visit: Visit| {
            let nodes =
                self.tiles.cells().filter_map(|it| self.bounds.node(self.cell(it, DVec2::ZERO)));
            nodes.for_each(|node| visit(node as usize, 1, 1));
        };
        matches!(self.kind, Kind::Staggered(_)).then(|| Box::new(visit_all) as _)
    }

    /// As `bevy_ecs_tiled` draws it: with hexes that interlock by a quarter, and an infinite map in
    /// whole chunks, up to the origin's at least.
    pub fn frame(&self, is_infinite: bool) -> Frame {
        let (shape, tile) = (self.projection.shape, self.tile);
        let mut layout = Layout::new(1.0).with_rows(Rows::Down);
        layout.isometric = self.has_diamonds();
        layout.cell_size = match shape {
            Shape::Hex(stagger) => {
                tile * stagger
                    .as_rows(Vec2::new(1.0, 0.75 / Shape::Hex(Stagger::OddRows).row_pitch()))
            }
            _ => tile,
        };
        let first =
            self.kind.centre(Cell::ZERO, self.projection.cell).as_vec2() * Vec2::new(1.0, -1.0);
        layout.origin = first - layout.place(shape.centre(Cell::ZERO), 0.0).truncate();
        let (min, max) = (self.tiles.min(), self.tiles.max());
        let drawn = if is_infinite { [min & !15, max.max(Cell::ZERO) | 15] } else { [min, max] };
        Frame { shape, layout, corners: corners(drawn).map(|it| self.cell(it, DVec2::ZERO)), tile }
    }
}
