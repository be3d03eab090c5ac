//! Objects and entities, as walls and as markers.

use std::rc::Rc;

use glam::{DAffine2, DVec2};

use super::{
    Figure, Layer, Level, Outline, Tags, Verdict, canvas::Canvas, outline::Work,
    vocabulary::is_actor,
};
use crate::{
    formats::{Fault, Marker},
    geometry::{Bounds, Cell},
    names::is_named,
};

pub(in crate::formats) struct Object {
    pub name: String,
    pub class: String,
    /// Its class and its properties, and then the properties of its template.
    pub tags: (Tags, Rc<Tags>),
    /// In pixels.
    pub outline: Outline,
    /// The tile that it shows, and what takes the picture of that to pixels.
    pub tile: Option<(u32, DAffine2)>,
    /// Why its template could not be read.
    pub trouble: Option<Rc<str>>,
}

impl Object {
    pub(super) fn has_any(&self, names: &[String]) -> bool {
        let is_own =
            |name: &str| self.tags.0.value_of(name.split('=').next().unwrap_or(name)).is_some();
        let is_inherited = |name: &String| self.tags.1.names.contains(name) && !is_own(name);
        self.tags.0.has_any(names)
            || names.iter().any(is_inherited)
            || names.iter().any(|it| is_named(&self.name, it))
    }

    /// A class says more than a name does.
    pub(super) fn verdict(&self, layer: &Layer) -> Verdict {
        if is_actor(if self.class.is_empty() { &self.name } else { &self.class }) {
            return Verdict::OtherThing;
        }
        let of_tile = self.tile.map_or_default(|it| layer.tileset.verdict(it.0));
        self.tags.0.verdict.or(self.tags.1.verdict).or(Verdict::of_name(&self.name)).or(of_tile)
    }

    /// Whether it could block anything.
    pub(super) fn has_extent(&self) -> bool {
        !matches!(self.outline.figure, Figure::Point) || self.trouble.is_some()
    }

    /// The collision shapes of its tile.
    pub(super) fn shapes<'a>(&self, layer: &'a Layer) -> &'a [Outline] {
        self.tile.and_then(|it| layer.tileset.get(it.0)).map_or_default(|it| &it.shapes[..])
    }

    pub(super) fn label(&self) -> Option<&str> {
        [&self.name, &self.class].into_iter().find(|it| !it.is_empty()).map(String::as_str)
    }

    /// Draws its tile's shapes, or else its own outline. Tells whether that marked any cell.
    pub(super) fn draw(&self, layer: &Layer, canvas: &mut Canvas) -> Result<bool, Fault> {
        if let Some(why) = &self.trouble {
            return Err(Fault::invalid(format_args!(
                "a wall in layer {} needs its {why}",
                layer.name()
            )));
        }
        match (self.shapes(layer), self.tile) {
            (shapes @ [_, ..], Some((_, picture))) => {
                shapes.iter().try_fold(false, |any, it| Ok(canvas.draw(it, picture)? || any))
            }
            _ => canvas.draw(&self.outline, DAffine2::IDENTITY),
        }
    }
}

impl Level<'_> {
    /// Those with a name, those with a class that is not for walls, and all points.
    pub(super) fn markers(&self, work: &mut Work) -> Result<Vec<Marker>, Fault> {
        let mut markers = Vec::new();
        for layer in &self.layers {
            for object in layer.objects() {
                let has_class =
                    !object.class.is_empty() && !Verdict::of_name(&object.class).blocks();
                if !object.name.is_empty() || has_class || !object.has_extent() {
                    let (cell, area) = self.locate(&object.outline.points(work)?);
                    let (name, class) = (object.name.clone(), object.class.clone());
                    let layer = layer.names.last().cloned().unwrap_or_default();
                    markers.push(Marker { name, class, layer, cell, area });
                }
            }
        }
        Ok(markers)
    }

    fn locate(&self, points: &[DVec2]) -> (Cell, Bounds) {
        let [low, high] = [DVec2::min, DVec2::max]
            .map(|pick| points.iter().copied().reduce(pick).unwrap_or_default());
        let middle = low.midpoint(high);
        let cell = self.projection.cell_at(middle);
        // What only touches a cell does not span it.
        let cells = points.iter().map(|it| self.projection.cell_at(it.lerp(middle, 1e-3)));
        let (min, max) = cells.fold((cell, cell), |(min, max), it| (min.min(it), max.max(it)));
        let (min, max) = (min.max(self.bounds.min()), max.min(self.bounds.max()));
        let size = (max - min + 1).max(Cell::ZERO).as_uvec2();
        (cell, Bounds::new(min, size.x, size.y).unwrap_or_default())
    }
}
