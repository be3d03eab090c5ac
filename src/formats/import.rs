//! All that a reader makes of a file.

use std::fmt;

use super::frame::{Frame, MapAnchor};
use crate::{
    geometry::{Bounds, Cell, Layout},
    grid::Grid,
    names::is_named,
};

/// A map, with its spawn points and the like, and an account of how it was read.
///
/// ```no_run
/// # use bevy_courser::formats::Rule;
/// let level = Rule::default().import("crypt.tmj")?;
/// println!("{}", level.report);
/// if let Some((spawn, exit)) = level.marker("spawn").zip(level.marker("exit")) {
///     println!("{:?}", level.grid.route(spawn.cell, exit.cell));
/// }
/// # Ok::<(), bevy_courser::formats::FileError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// The walls, barriers and costs.
    pub grid: Grid,
    /// The named points and objects, in the file's order.
    pub markers: Vec<Marker>,
    /// What was used, and what was left out.
    pub report: Report,
    pub(super) frame: Frame,
}

/// A point or an object of a map, such as a spawn or an exit: a Tiled object, or an LDtk entity.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marker {
    /// Its own name, which may be empty.
    pub name: String,
    /// Its class in Tiled, or its entity's name in LDtk.
    pub class: String,
    /// The name of its layer.
    pub layer: String,
    /// The cell under its middle, which may be outside the grid.
    pub cell: Cell,
    /// The cells of the grid that it spans.
    pub area: Bounds,
}

/// What a reader used of a file, and what it left out, in words. It is displayed as one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Each source of walls or costs.
    pub used: Vec<String>,
    /// Whatever else might have been one.
    pub left_out: Vec<String>,
    pub(super) is_literal: bool,
}

impl Import {
    /// The first marker with a name, or else with such a class, or else in such a layer, in any letter case.
    pub fn marker(&self, name: &str) -> Option<&Marker> {
        let fields: [fn(&Marker) -> &str; 3] = [|it| &it.name, |it| &it.class, |it| &it.layer];
        fields
            .into_iter()
            .find_map(|field| self.markers.iter().find(|it| is_named(field(it), name)))
    }

    /// The layout that lays each cell under its tile, with some point of the map at the origin.
    pub fn layout(&self, anchor: MapAnchor) -> Layout {
        self.frame.layout(anchor)
    }

    /// A grid from a file that gives its cells no size.
    pub(super) fn plain(grid: Grid, used: &str) -> Self {
        let frame = Frame::upright(grid.shape(), grid.bounds(), Layout::default());
        let report = Report { used: vec![used.into()], left_out: Vec::new(), is_literal: true };
        Self { grid, markers: Vec::new(), report, frame }
    }
}

impl Report {
    /// Whether there is nothing to tell: the file spells out each cell, and holds nothing else.
    pub fn is_plain(&self) -> bool {
        self.is_literal && self.left_out.is_empty()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Used {}.", listed(&self.used))?;
        if !self.left_out.is_empty() {
            write!(f, " Left out {}.", listed(&self.left_out))?;
        }
        Ok(())
    }
}

/// The first few, fit for one line of a terminal.
fn listed(all: &[String]) -> String {
    const MOST: usize = 8;
    let shown = all[..all.len().min(MOST)].join("; ").replace(char::is_control, " ");
    match all.len() {
        0 => "nothing".into(),
        1..=MOST => shown,
        count => format!("{shown}; and {} more", count - MOST),
    }
}

/// Such as `1 cell` or `2 cells`.
pub(super) fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
