//! Strongly connected components: cells that can all reach each other, by moves and links.
//!
//! Where [`Regions`] are exact, only the few links between them are searched. Elsewhere the cells are.

use std::{borrow::Cow, cell::OnceCell, fmt};

use rustc_hash::FxHashSet;

use super::{Direction, Regions, View, regions::RegionId};
use crate::geometry::{Bounds, Cell, IntoCell, Lattice, Node};

/// The links between regions.
#[derive(Clone)]
pub(crate) struct Joins {
    /// In order, and each once.
    pairs: Vec<[RegionId; 2]>,
    /// For each region.
    components: Vec<u32>,
}

impl Joins {
    fn new(view: &View, regions: &Regions) -> Self {
        let region = |cell| Some(regions.of(view.bounds().node(cell)?)).filter(|&id| id != 0);
        let pairs =
            view.usable_links().filter_map(|(from, to, _)| Some([region(from)?, region(to)?]));
        let mut joins =
            Self { pairs: pairs.filter(|[a, b]| a != b).collect(), components: Vec::new() };
        joins.pairs.sort_unstable();
        joins.pairs.dedup();
        joins.components = strongly_connected(regions.id_count(), |id, next| {
            next.extend(joins.onward(id as RegionId).map(u32::from));
        });
        joins
    }

    fn onward(&self, from: RegionId) -> impl Iterator<Item = RegionId> {
        let later = self.pairs[self.pairs.partition_point(|pair| pair[0] < from)..].iter();
        later.take_while(move |pair| pair[0] == from).map(|pair| pair[1])
    }

    fn reached_from(&self, start: RegionId) -> FxHashSet<RegionId> {
        let (mut reached, mut unseen) = (FxHashSet::default(), vec![start]);
        while let Some(from) = unseen.pop() {
            unseen.extend(self.onward(from).filter(|&to| reached.insert(to)));
        }
        reached
    }
}

impl Regions {
    fn joins(&self, view: &View) -> &Joins {
        self.joins.get_or_init(|| Joins::new(view, self))
    }

    /// A test that passes every node that can be reached from an open one. If the regions are
    /// [exact](Self::is_exact), it passes no other.
    #[inline]
    pub fn reach_from(&self, view: &View, start: Node) -> impl Fn(Node) -> bool {
        let (own, reached) = (self.of(start), OnceCell::new());
        let by_links = move |other: RegionId| {
            let joins = self.joins(view);
            joins.components[usize::from(own)] == joins.components[usize::from(other)]
                || reached.get_or_init(|| joins.reached_from(own)).contains(&other)
        };
        move |node| self.of(node) == own || (view.prices.linked && by_links(self.of(node)))
    }
}

/// Names some cells that a unit can go between at will, in both directions. See [`RegionMap`].
#[doc(alias("room", "island", "component"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Region(u32);

/// The [`Region`] of every cell, for one profile. [`Grid::regions`](crate::Grid::regions) gives it.
///
/// Two cells share a region just if there is a route from each to the other. So rooms are the
/// regions of a profile that doors block. The ids may all change at any edit.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let grid: Grid = "..#.".parse()?;
/// let regions = grid.regions(grid.profile());
/// assert_eq!(regions.of((0, 0)), regions.of((1, 0)));
/// assert_ne!(regions.of((0, 0)), regions.of((3, 0)));
/// assert_eq!(regions.of((2, 0)), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RegionMap<'grid> {
    bounds: Bounds,
    lattice: Lattice,
    /// With these, the components are those of each region. Without, they are those of each node.
    regions: Option<&'grid Regions>,
    components: Cow<'grid, [u32]>,
}

/// The component of a node that is not open.
const NONE: u32 = u32::MAX;

impl<'grid> RegionMap<'grid> {
    pub(crate) fn of_kept(view: &'grid View) -> Self {
        let Some(regions) = view.regions.as_deref() else { return Self::of_temporary(view) };
        let exact = Some(regions).filter(|regions| regions.is_exact(view));
        let components = match exact {
            Some(regions) => &regions.joins(view).components,
            None => regions.components.get_or_init(|| of_nodes(view)),
        };
        Self {
            bounds: view.bounds(),
            lattice: view.lattice(),
            regions: exact,
            components: components.into(),
        }
    }

    pub(crate) fn of_temporary(view: &View) -> Self {
        Self {
            bounds: view.bounds(),
            lattice: view.lattice(),
            regions: None,
            components: of_nodes(view).into(),
        }
    }

    /// A cell's region, or `None` if the unit cannot stand there.
    pub fn of<F>(&self, cell: impl IntoCell<F>) -> Option<Region> {
        let node = self.bounds.node(self.lattice.cell(cell))?;
        let place = match self.regions {
            Some(regions) => Some(regions.of(node)).filter(|&id| id != 0)?.into(),
            None => node as usize,
        };
        Some(Region(self.components[place])).filter(|region| region.0 != NONE)
    }

    /// The cells of a region, row by row. It looks at every cell of the grid.
    pub fn cells(&self, region: Region) -> impl Iterator<Item = Cell> {
        self.bounds.cells().filter(move |&cell| self.of(cell) == Some(region))
    }
}

impl fmt::Debug for RegionMap<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RegionMap").finish_non_exhaustive()
    }
}

fn of_nodes(view: &View) -> Vec<u32> {
    let mut components = strongly_connected(view.node_count(), |node, next| {
        let cell = view.bounds().cell(node);
        if view.is_open(cell) {
            view.each_exit(node, |exit| next.push(exit));
            view.each_link(cell, Direction::Forward, |(end, _), _| next.push(end));
        }
    });
    components.iter_mut().zip(view.openings()).filter(|it| !it.1).for_each(|it| *it.0 = NONE);
    components
}

/// Each vertex's component, by the path-based algorithm (Gabow, 2000), with no recursion.
/// `successors` adds those of a vertex to a list.
fn strongly_connected(count: usize, successors: impl Fn(u32, &mut Vec<u32>)) -> Vec<u32> {
    /// Marks an entry of the work list as the return from a vertex.
    const RETURN: u32 = 1 << 31;
    // 0 until a vertex is seen, then its place on the path plus 1, and at last a number above all those.
    let mut labels = vec![0; count];
    let (mut path, mut roots, mut work) = (Vec::new(), Vec::new(), Vec::new());
    let mut component = count as u32;
    for first in 0..count as u32 {
        work.push(first);
        while let Some(entry) = work.pop() {
            let label = labels[(entry & !RETURN) as usize];
            if entry & RETURN != 0 {
                if roots.pop_if(|root| *root == label).is_some() {
                    component += 1;
                    path.drain(label as usize - 1..)
                        .for_each(|it: u32| labels[it as usize] = component);
                }
            } else if label == 0 {
                path.push(entry);
                labels[entry as usize] = path.len() as u32;
                roots.push(path.len() as u32);
                work.push(entry | RETURN);
                successors(entry, &mut work);
            } else {
                while roots.pop_if(|root| *root > label).is_some() {}
            }
        }
    }
    labels
}
