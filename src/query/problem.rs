//! A request worked out for one view: the nodes where a route may start, end, and never go.

use super::{Request, ends::Ends, estimate, run::Setting};
use crate::{
    geometry::{Cell, Node},
    graph::{Avoided, BitGrid, View},
    index::{IndexedMap, Landmarks, ViewRef},
    map::Edit,
    route::NoRoute,
    search::{SearchSpace, jps},
};

#[derive(Clone)]
pub(super) struct Problem {
    pub start: Node,
    pub ends: Ends,
    pub avoided: Avoided,
    /// The work that finding the ends took.
    pub effort: u64,
    /// What the heuristic knows of each link.
    entrances: Vec<(Cell, u64)>,
    /// The view's bits with the avoided nodes closed.
    masked: Option<Box<BitGrid>>,
}

impl Problem {
    #[inline]
    pub fn new(map: &IndexedMap, view: &ViewRef, request: &Request) -> Result<Self, NoRoute> {
        let start = map.start_node(view, request.start)?;
        let avoided = request
            .avoided
            .as_deref()
            .map_or_else(Avoided::default, |cells| Avoided::new(view, cells).except(start));
        let (ends, effort) = Ends::find(map, view, request, start, &avoided)?;
        Ok(Self { start, ends, avoided, effort, entrances: Vec::new(), masked: None })
    }

    /// Readies the heuristic of a search of cells for the links that there are.
    #[inline]
    pub fn find_entrances(&mut self, setting @ Setting { view, request, .. }: Setting) {
        if estimate::bounds_each_link(view, request) {
            self.entrances.clear();
            let (estimator, goal) =
                (self.space(setting).estimator, view.bounds().cell(self.ends.nodes()[0]));
            self.entrances =
                estimator.entrances(&estimate::shortcuts(view, request, &estimator), goal);
        }
    }

    /// Lets a search jump in spite of avoided nodes, if it is long enough to pay for a copy of the bits.
    pub fn mask_avoided(&mut self, view: &View, work: &mut u64) {
        let (Some(bits), &Ends::One(end), avoided @ [_, ..]) =
            (jps::bits(view), &self.ends, self.avoided.nodes())
        else {
            return;
        };
        let (bounds, effort) =
            (view.bounds(), (view.node_count() / 2048 + 2 * avoided.len()) as u64);
        let steps = (bounds.local(self.start) - bounds.local(end)).abs().max_element() as u64;
        if steps * steps / 8 >= effort {
            let mut masked = bits.clone();
            for cell in avoided.iter().map(|&node| bounds.local(node)) {
                if masked.is_open(cell) {
                    masked.flip(cell);
                }
            }
            (self.masked, *work) = (Some(Box::new(masked)), work.saturating_sub(effort));
        }
    }

    /// The bits for jumps, if there are any that keep off the avoided nodes.
    #[inline]
    pub fn jump_bits<'a>(&'a self, view: &'a View) -> Option<&'a BitGrid> {
        self.masked.as_deref().or(jps::bits(view).filter(|_| self.avoided.is_empty()))
    }

    #[inline]
    pub fn space<'a>(
        &'a self,
        Setting { map, view, request }: Setting<'a>,
    ) -> SearchSpace<'a, Landmarks> {
        let goal_set = if let Ends::Many(many) = &self.ends { Some(&many.goal_set) } else { None };
        let estimator =
            estimate::estimator(map, view, request, goal_set).by_entrances(&self.entrances);
        SearchSpace { view, estimator, avoided: &self.avoided, bits: self.jump_bits(view) }
    }

    /// Whether its start and ends are still what they would be, after some edits.
    pub fn outlasts(
        &self,
        Setting { view, .. }: Setting,
        mut edits: impl Iterator<Item = Edit>,
    ) -> bool {
        let is_open = |node| view.is_open(view.bounds().cell(node));
        is_open(self.start)
            && match &self.ends {
                &Ends::One(end) => is_open(end),
                Ends::Many(many) => edits.all(|edit| many.outlast(view, edit)),
            }
    }
}
