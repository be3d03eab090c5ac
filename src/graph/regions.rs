//! Connected components, so that an unreachable goal is refused without a search.
//!
//! Cells in different regions are never joined by moves. The converse can fail: for one-way steps,
//! and after an edit that was too much work to follow up, until upkeep numbers them afresh.
//! Links are left to [`components`](super::components).

use std::sync::OnceLock;

use glam::IVec2;

use super::{Direction, View, components::Joins, step_rule};
use crate::{
    geometry::{Bounds, Cell, Moves, Node, Shape, sample},
    jobs::Meter,
};

pub(super) type RegionId = u16;

const BLOCKED: RegionId = 0;
const UNNUMBERED: RegionId = 1;
/// Shared by the regions that come after the ids have run out.
const OVERFLOW: RegionId = 2;
/// Ids from here up mark the floods of [`Regions::split`], one for each seed.
const FLOODS: RegionId = RegionId::MAX - MOST_SEEDS as RegionId;
const MOST_SEEDS: usize = 512;

/// Each edit earns this many cells of flooding, so the mean cost of an edit is bounded.
const EARNED: usize = 64;
const MOST_SAVED: usize = 1 << 16;

#[derive(Clone)]
pub(crate) struct Regions {
    bounds: Bounds,
    shape: Shape,
    /// The axial offsets that join open cells where there are no edges, each with its reverse.
    offsets: Vec<IVec2>,
    ids: Vec<RegionId>,
    /// For each id, one that it has been merged with and its rank: a union-find forest.
    merged: Vec<(RegionId, u8)>,
    savings: usize,
    /// Whether a region may have been cut in two unnoticed.
    pub coarse: bool,
    /// Whether no cells are joined here that a corner keeps apart.
    exact: bool,
    /// How links join them. It is worked out when first asked for, and forgotten at an edit that may change it.
    pub(super) joins: OnceLock<Joins>,
    /// Likewise each node's strongly connected component, where the regions are not exact.
    pub(super) components: OnceLock<Vec<u32>>,
}

impl Regions {
    /// Regions that must be [numbered](Self::number) before use.
    pub fn unnumbered(view: &View) -> Self {
        let moves = &view.moves;
        let is_custom = matches!(view.profile.moves(), Moves::Custom(_));
        // A diagonal that the step rule refuses between two walls can be made as two straight steps.
        let squeezes = step_rule::is_legal(moves.corners, [Cell::ZERO, Cell::ONE], true, |cell| {
            cell == Cell::ONE
        });
        let steps = moves.list.iter().filter(|step| is_custom || squeezes || !step.is_diagonal);
        let mut offsets: Vec<_> = steps.flat_map(|step| [step.axial, -step.axial]).collect();
        offsets.sort_unstable_by_key(IVec2::to_array);
        offsets.dedup();
        let id = |is_open| if is_open { UNNUMBERED } else { BLOCKED };
        Self {
            bounds: view.bounds(),
            shape: view.shape(),
            offsets,
            ids: view.openings().map(id).collect(),
            merged: (BLOCKED..=OVERFLOW).map(|id| (id, 0)).collect(),
            savings: MOST_SAVED,
            coarse: false,
            exact: view.has_edges || !is_custom,
            joins: OnceLock::new(),
            components: OnceLock::new(),
        }
    }

    /// Floods each region in turn. It needs the view only if that has edges.
    pub async fn number(mut self, view: Option<&View<'_>>, meter: Meter) -> Self {
        let Some(view) = view.filter(|view| view.has_edges) else {
            return self.number_spans(meter).await;
        };
        let mut seeds = Vec::new();
        for first in 0..self.ids.len() {
            if self.ids[first] == UNNUMBERED {
                self.ids[first] = self.fresh_id();
                seeds.push(first as Node);
            }
            while let Some(seed) = seeds.pop() {
                each_neighbour(view, seed, |next| {
                    if self.ids[next as usize] == UNNUMBERED {
                        self.ids[next as usize] = self.ids[first];
                        seeds.push(next);
                    }
                });
                meter.spend(1).await;
            }
        }
        self
    }

    /// Works a span of a row at a time.
    async fn number_spans(mut self, meter: Meter) -> Self {
        let width = self.bounds.width() as usize;
        // A cell's neighbours lie alike all along its row, except among hexes staggered by columns.
        let spans = self.offsets.contains(&IVec2::X) && self.shape.parity_mask().x == 0;
        let (mut next, mut seeds) = (0, Vec::new());
        while let Some(skipped) = self.ids[next..].iter().position(|&it| it == UNNUMBERED) {
            next += skipped;
            let id = self.fresh_id();
            self.ids[next] = id;
            seeds.push(next as Node);
            while let Some(seed) = seeds.pop() {
                let (cell, x) = (self.bounds.cell(seed), self.bounds.local(seed).x as usize);
                let row = &mut self.ids[seed as usize - x..][..width];
                let joins = |id: &&RegionId| spans && **id == UNNUMBERED;
                let left = x - row[..x].iter().rev().take_while(joins).count();
                let right = x + row[x + 1..].iter().take_while(joins).count();
                row[left..=right].fill(id);
                for &offset in
                    self.offsets.iter().filter(|offset| !spans || offset.abs() != IVec2::X)
                {
                    let shift = self.shape.shift(cell, offset) - cell;
                    let y = (cell.y + shift.y - self.bounds.min().y) as u32;
                    let [from, to] = [left, right + 1]
                        .map(|x| x.saturating_add_signed(shift.x as isize).min(width));
                    if y >= self.bounds.height() {
                        continue;
                    }
                    let (mut node, end) = (y as usize * width + from, y as usize * width + to);
                    while let Some(gap) =
                        self.ids[node..end].iter().position(|&it| it == UNNUMBERED)
                    {
                        node += gap;
                        self.ids[node] = id;
                        seeds.push(node as Node);
                        node += 1 + self.ids[node + 1..end].iter().take_while(joins).count();
                    }
                }
                meter.spend(1 + (right - left) / 16).await;
            }
        }
        self
    }

    /// Takes in the cells that opened or closed, or whose moves did, while it was being numbered.
    pub fn catch_up(&mut self, view: &View, flipped: &[Cell]) {
        for &cell in flipped.iter().filter(|_| !view.has_edges) {
            self.flip(cell, true);
        }
        if view.has_edges {
            let ends = flipped.iter().flat_map(|&cell| view.moves_affected_by(cell));
            let mut ends: Vec<_> = ends.filter_map(|cell| view.bounds().node(cell)).collect();
            ends.sort_unstable();
            ends.dedup();
            self.reconnect(view, &ends, true);
        }
    }

    /// The first of some nodes that are spread over what seems to be the largest region.
    pub fn first_of_largest(&self) -> Option<Node> {
        let count = self.ids.len() as u64;
        let open = (0..256)
            .map(|nth| sample(nth, count))
            .filter(|&node| count > 0 && self.of(node) != BLOCKED);
        let mut samples: Vec<_> = open.map(|node| (self.of(node), node)).collect();
        samples.sort_unstable();
        let largest = samples.chunk_by(|a, b| a.0 == b.0).max_by_key(|region| region.len());
        largest
            .map(|region| region[0].1)
            .or_else(|| (0..count as Node).find(|&node| self.of(node) != BLOCKED))
    }

    /// About how much work numbering takes.
    pub fn effort(&self) -> u64 {
        (self.ids.len() * self.offsets.len() / 32) as u64
    }

    /// A number that the cells of one region share. It is 0 for a blocked cell.
    #[inline]
    pub fn of(&self, node: Node) -> RegionId {
        self.root(self.ids[node as usize])
    }

    /// Whether moves lead from any cell of a region to any other.
    pub fn is_exact(&self, view: &View) -> bool {
        self.exact && !self.coarse && !self.has_overflowed() && view.is_reversible()
    }

    /// Whether the ids have run out, so that some regions share one.
    fn has_overflowed(&self) -> bool {
        self.merged.len() == usize::from(FLOODS)
    }

    /// Every id is below this.
    pub(super) fn id_count(&self) -> usize {
        self.merged.len()
    }

    #[inline]
    fn root(&self, mut id: RegionId) -> RegionId {
        while self.merged[usize::from(id)].0 != id {
            id = self.merged[usize::from(id)].0;
        }
        id
    }

    fn fresh_id(&mut self) -> RegionId {
        self.joins.take();
        let id = self.merged.len() as RegionId;
        if id == FLOODS {
            return OVERFLOW;
        }
        self.merged.push((id, 0));
        id
    }

    #[inline]
    fn neighbour(&self, cell: Cell, offset: IVec2) -> Option<Node> {
        self.bounds
            .node(self.shape.shift(cell, offset))
            .filter(|&node| self.ids[node as usize] != BLOCKED)
    }

    /// Records that an open cell has closed, or a closed one opened.
    pub fn flip(&mut self, cell: Cell, has_links: bool) {
        let Some(node) = self.bounds.node(cell) else { return };
        self.forget_components(has_links);
        self.savings = MOST_SAVED.min(self.savings + EARNED);
        let region = self.of(node);
        if region == BLOCKED {
            let mut joined = None;
            for nth in 0..self.offsets.len() {
                if let Some(next) = self.neighbour(cell, self.offsets[nth]) {
                    joined = Some(self.merge(joined, self.of(next)));
                }
            }
            self.ids[node as usize] = joined.unwrap_or_else(|| self.fresh_id());
        } else {
            self.ids[node as usize] = BLOCKED;
            // Most floods meet within a few cells.
            let mut around = Vec::with_capacity(32);
            around.extend(self.offsets.iter().filter_map(|&offset| self.neighbour(cell, offset)));
            let (offsets, bounds, shape) =
                (std::mem::take(&mut self.offsets), self.bounds, self.shape);
            self.split(region, around, |node, beside| {
                let cell = bounds.cell(node);
                beside
                    .extend(offsets.iter().filter_map(|&way| bounds.node(shape.shift(cell, way))));
            });
            self.offsets = offsets;
        }
    }

    #[inline]
    pub fn forget_links(&mut self) {
        self.forget_components(true);
    }

    /// The joins outlast an edit away from links, unless it makes or merges regions.
    #[inline]
    fn forget_components(&mut self, has_links: bool) {
        self.components.take();
        if has_links {
            self.joins.take();
        }
    }

    /// Follows an edit to a view with edges. Both ends of each move that it changed are among some
    /// nodes, and only if it `hinders` can it have cut a region in two.
    pub fn reconnect(&mut self, view: &View, nodes: &[Node], hinders: bool) {
        self.forget_components(nodes.iter().any(|&it| view.links().touches(self.bounds.cell(it))));
        self.savings = MOST_SAVED.min(self.savings + EARNED + 4 * nodes.len());
        let (open, closed): (Vec<Node>, _) =
            nodes.iter().partition(|&&node| view.is_open(self.bounds.cell(node)));
        for node in closed {
            self.ids[node as usize] = BLOCKED;
        }
        for &node in &open {
            let mut joined = Some(self.of(node)).filter(|&id| id != BLOCKED);
            each_neighbour(view, node, |next| {
                if self.of(next) != BLOCKED {
                    joined = Some(self.merge(joined, self.of(next)));
                }
            });
            self.ids[node as usize] = joined.unwrap_or_else(|| self.fresh_id());
        }
        let mut seeds: Vec<_> =
            open.iter().filter(|_| hinders).map(|&it| (self.of(it), it)).collect();
        seeds.sort_unstable();
        for group in seeds.chunk_by(|a, b| a.0 == b.0) {
            if group.len() > MOST_SEEDS {
                self.coarse = true;
                continue;
            }
            let around = group.iter().map(|seed| seed.1).collect();
            self.split(group[0].0, around, |node, beside| {
                each_neighbour(view, node, |next| beside.push(next));
            });
        }
    }

    fn merge(&mut self, a: Option<RegionId>, b: RegionId) -> RegionId {
        let Some(a) = a.filter(|&a| a != b) else { return b };
        self.joins.take();
        let rank = |id: RegionId| self.merged[usize::from(id)].1;
        let (low, high, level) =
            if rank(a) < rank(b) { (a, b, false) } else { (b, a, rank(a) == rank(b)) };
        self.merged[usize::from(low)].0 = high;
        self.merged[usize::from(high)].1 += u8::from(level);
        high
    }

    /// Floods from each node around an edit in turn, until all floods but one have met another
    /// or run dry. Those that ran dry are new regions, so the work is that of the smaller side.
    fn split(
        &mut self,
        region: RegionId,
        mut flooded: Vec<Node>,
        neighbours: impl Fn(Node, &mut Vec<Node>),
    ) {
        // Floods that meet take one number. `waiting` counts each one's cells yet to be looked at.
        let mut number: Vec<_> = (0..flooded.len()).collect();
        let mut waiting = vec![1; flooded.len()];
        for (&seed, id) in flooded.iter().zip(FLOODS..) {
            self.ids[seed as usize] = id;
        }
        let (mut running, mut done, mut flood) = (flooded.len(), 0, 0);
        let mut beside = Vec::with_capacity(8);
        while running > 1 && done < self.savings {
            let id = self.ids[flooded[done] as usize];
            flood = number[usize::from(id - FLOODS)];
            neighbours(flooded[done], &mut beside);
            for next in beside.drain(..) {
                match self.ids[next as usize] {
                    BLOCKED => {}
                    UNNUMBERED..FLOODS => {
                        self.ids[next as usize] = id;
                        flooded.push(next);
                        waiting[flood] += 1;
                    }
                    met => {
                        let other = number[usize::from(met - FLOODS)];
                        if other != flood {
                            number.iter_mut().filter(|it| **it == other).for_each(|it| *it = flood);
                            waiting[flood] += waiting[other];
                            running -= 1;
                        }
                    }
                }
            }
            waiting[flood] -= 1;
            running -= usize::from(waiting[flood] == 0);
            done += 1;
        }
        self.savings -= done;
        // If even the last flood ran dry, it keeps the old id.
        let heir = (running == 0).then_some(flood);
        let mut outcomes = vec![None; number.len()];
        for node in flooded {
            let flood = number[usize::from(self.ids[node as usize] - FLOODS)];
            let cut_off = waiting[flood] == 0 && heir != Some(flood);
            let id = *outcomes[flood]
                .get_or_insert_with(|| if cut_off { self.fresh_id() } else { region });
            self.coarse |= cut_off && id == OVERFLOW;
            self.ids[node as usize] = id;
        }
        self.coarse |= running > 1;
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.ids[..]) + size_of_val(&self.merged[..])
    }
}

/// Visits each node that a legal move joins an open one to, in either direction.
#[inline]
fn each_neighbour(view: &View, node: Node, mut visit: impl FnMut(Node)) {
    view.each_exit(node, &mut visit);
    if !view.is_reversible() {
        view.each_move(
            view.bounds().cell(node),
            Direction::Backward,
            |_| true,
            |(it, _), _, _| visit(it),
        );
    }
}
