//! Links.

use super::Grid;
use crate::{
    geometry::IntoCell,
    map::{Link, LinkError},
};

impl Grid {
    /// Adds a one-way [teleporter](crate::LinkKind::TELEPORTER) that costs so many steps, or changes
    /// its cost. A unit must be able to stand on both ends, so a door at one end keeps others out.
    ///
    /// # Errors
    /// If an end is outside the grid, both are one cell, or the cost is out of range.
    pub fn link<F>(
        &mut self,
        from: impl IntoCell<F>,
        to: impl IntoCell<F>,
        steps: f32,
    ) -> Result<(), LinkError> {
        self.add_links([Link::new(self.cell(from), self.cell(to), steps)?])
    }

    /// Adds a [link](Self::link) each way.
    ///
    /// # Errors
    /// As for one.
    pub fn link_both_ways<F>(
        &mut self,
        a: impl IntoCell<F>,
        b: impl IntoCell<F>,
        steps: f32,
    ) -> Result<(), LinkError> {
        self.add_links(Link::new(self.cell(a), self.cell(b), steps)?.both_ways())
    }

    /// Adds links of any kinds, each in place of any with its ends and kind.
    ///
    /// # Errors
    /// As for [one](Self::link). Then none is added.
    pub fn add_links(&mut self, links: impl IntoIterator<Item = Link>) -> Result<(), LinkError> {
        let checked: Vec<_> =
            links.into_iter().map(|it| self.map.check_link(it)).collect::<Result<_, _>>()?;
        self.map.edit_many(checked, |map, link, views| map.add_link(link, views));
        Ok(())
    }

    /// Removes the links that have the ends and the kinds of these, whatever they cost.
    pub fn remove_links(&mut self, links: impl IntoIterator<Item = Link>) {
        self.map.edit_many(links, |map, it, views| {
            map.set_link([it.from, it.to], it.kind, None, views);
        });
    }

    /// Removes any links from one cell to another, of every kind.
    pub fn unlink<F>(&mut self, from: impl IntoCell<F>, to: impl IntoCell<F>) {
        let links: Vec<_> =
            self.map.cells().links.between([self.cell(from), self.cell(to)]).collect();
        self.remove_links(links);
    }

    /// Every link.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.map.cells().links.all()
    }

    /// The links that leave a cell.
    pub fn links_from<F>(&self, cell: impl IntoCell<F>) -> impl Iterator<Item = Link> {
        self.map.cells().links.at(self.cell(cell), false)
    }
}
