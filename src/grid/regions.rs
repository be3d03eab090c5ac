//! Which cells are connected, so that an unreachable goal is refused without a search.
//!
//! Cells in different regions never have a route between them. The converse can fail: for one-way
//! moves, and after an edit that was too much work to follow up, until upkeep labels them afresh.

use glam::IVec2;

use super::{Cells, MoveSet, Node, Prices};
use crate::{Bounds, Cell, Corners, Moves, Shape, index::slices::Meter};

type Label = u16;

const BLOCKED: Label = 0;
const UNLABELLED: Label = 1;
/// Shared by the regions that come after the labels have run out.
const OVERFLOW: Label = 2;
/// Labels from here up mark the floods of [`Regions::split`], one for each link.
const FLOODS: Label = Label::MAX - 2 * Moves::MAX_OFFSETS as Label;

/// Each edit earns this many cells of flooding, so the mean cost of an edit is bounded.
const EARNED: usize = 64;
const MOST_SAVED: usize = 1 << 16;

#[derive(Clone)]
pub(crate) struct Regions {
    bounds: Bounds,
    shape: Shape,
    /// The axial offsets that join open cells, each with its reverse.
    links: Vec<IVec2>,
    labels: Vec<Label>,
    /// For each label, one that it has been merged with and its rank: a union-find forest.
    merged: Vec<(Label, u8)>,
    savings: usize,
    /// Whether a region may have been cut in two unnoticed.
    pub coarse: bool,
    /// Whether every move can be undone, and none is joined here that a corner forbids.
    exact: bool,
}

impl Regions {
    /// Regions that must be [labelled](Self::label) before use.
    pub fn unlabelled(kind: &Moves, moves: &MoveSet, prices: &Prices, cells: &Cells) -> Self {
        // Unless it squeezes, a diagonal step can always be made as two straight ones.
        let redundant = matches!(kind, Moves::Eight(Corners::Avoid | Corners::Cut));
        let steps = moves.list.iter().filter(|step| !(redundant && step.is_diagonal()));
        let mut links: Vec<_> = steps.flat_map(|step| [step.axial, -step.axial]).collect();
        links.sort_unstable_by_key(IVec2::to_array);
        links.dedup();
        let label = |&terrain| if prices.of(terrain) > 0 { UNLABELLED } else { BLOCKED };
        Self {
            bounds: cells.bounds,
            shape: cells.shape,
            links,
            labels: cells.terrain.iter().map(label).collect(),
            merged: (BLOCKED..=OVERFLOW).map(|label| (label, 0)).collect(),
            savings: MOST_SAVED,
            coarse: false,
            exact: !matches!(kind, Moves::Custom(_)),
        }
    }

    /// Floods each region in turn, a span of a row at a time.
    pub async fn label(mut self, meter: Meter) -> Self {
        let width = self.bounds.width() as usize;
        // A cell's neighbours lie alike all along its row, except among hexes staggered by columns.
        let spans = self.links.contains(&IVec2::X) && self.shape.parity_mask().x == 0;
        let (mut next, mut seeds) = (0, Vec::new());
        while let Some(skipped) = self.labels[next..].iter().position(|&it| it == UNLABELLED) {
            next += skipped;
            let label = self.fresh_label();
            self.labels[next] = label;
            seeds.push(next as Node);
            while let Some(seed) = seeds.pop() {
                let (cell, x) = (self.bounds.cell(seed), self.bounds.local(seed).x as usize);
                let row = &mut self.labels[seed as usize - x..][..width];
                let joins = |label: &&Label| spans && **label == UNLABELLED;
                let left = x - row[..x].iter().rev().take_while(joins).count();
                let right = x + row[x + 1..].iter().take_while(joins).count();
                row[left..=right].fill(label);
                for &link in self.links.iter().filter(|link| !spans || link.abs() != IVec2::X) {
                    let shift = self.shape.shift(cell, link) - cell;
                    let y = (cell.y + shift.y - self.bounds.min().y) as u32;
                    let [from, to] = [left, right + 1]
                        .map(|x| x.saturating_add_signed(shift.x as isize).min(width));
                    if y >= self.bounds.height() {
                        continue;
                    }
                    let (mut node, end) = (y as usize * width + from, y as usize * width + to);
                    while let Some(gap) =
                        self.labels[node..end].iter().position(|&it| it == UNLABELLED)
                    {
                        node += gap;
                        self.labels[node] = label;
                        seeds.push(node as Node);
                        node += 1 + self.labels[node + 1..end].iter().take_while(joins).count();
                    }
                }
                meter.spend(1 + (right - left) / 16).await;
            }
        }
        self
    }

    /// About how much work labelling takes.
    pub fn effort(&self) -> u64 {
        (self.labels.len() * self.links.len() / 32) as u64
    }

    /// A number that the cells of one region share. It is 0 for a blocked cell.
    #[inline]
    pub fn of(&self, node: Node) -> Label {
        self.root(self.labels[node as usize])
    }

    /// Whether moves join two nodes, if that is certain.
    pub fn are_joined(&self, [a, b]: [Node; 2]) -> Option<bool> {
        let same = self.of(a) == self.of(b) && self.of(a) != BLOCKED;
        (!same || self.exact && !self.coarse && self.of(a) != self.root(OVERFLOW)).then_some(same)
    }

    #[inline]
    fn root(&self, mut label: Label) -> Label {
        while self.merged[usize::from(label)].0 != label {
            label = self.merged[usize::from(label)].0;
        }
        label
    }

    fn fresh_label(&mut self) -> Label {
        let label = self.merged.len() as Label;
        if label == FLOODS {
            return OVERFLOW;
        }
        self.merged.push((label, 0));
        label
    }

    fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Node> {
        let nodes = self
            .links
            .iter()
            .filter_map(move |&link| self.bounds.node(self.shape.shift(cell, link)));
        nodes.filter(|&node| self.labels[node as usize] != BLOCKED)
    }

    /// Records that an open cell has closed, or a closed one opened.
    pub fn flip(&mut self, cell: Cell) {
        let Some(node) = self.bounds.node(cell) else { return };
        self.savings = MOST_SAVED.min(self.savings + EARNED);
        let around: Vec<_> = self.neighbours(cell).collect();
        let region = self.of(node);
        if region == BLOCKED {
            let joined =
                around.iter().fold(None, |joined, &next| Some(self.merge(joined, self.of(next))));
            self.labels[node as usize] = joined.unwrap_or_else(|| self.fresh_label());
        } else {
            self.labels[node as usize] = BLOCKED;
            self.split(region, around);
        }
    }

    fn merge(&mut self, a: Option<Label>, b: Label) -> Label {
        let Some(a) = a.filter(|&a| a != b) else { return b };
        let rank = |label: Label| self.merged[usize::from(label)].1;
        let (low, high, level) =
            if rank(a) < rank(b) { (a, b, false) } else { (b, a, rank(a) == rank(b)) };
        self.merged[usize::from(low)].0 = high;
        self.merged[usize::from(high)].1 += u8::from(level);
        high
    }

    /// Floods from each neighbour of a new wall in turn, until all floods but one have met another
    /// or run dry. Those that ran dry are new regions, so the work is that of the smaller side.
    fn split(&mut self, region: Label, mut flooded: Vec<Node>) {
        // Floods that meet take one number. `waiting` counts each one's cells yet to be looked at.
        let mut number: Vec<_> = (0..flooded.len()).collect();
        let mut waiting = vec![1; flooded.len()];
        for (&seed, label) in flooded.iter().zip(FLOODS..) {
            self.labels[seed as usize] = label;
        }
        let (mut running, mut done, mut flood) = (flooded.len(), 0, 0);
        while running > 1 && done < self.savings {
            let (cell, label) =
                (self.bounds.cell(flooded[done]), self.labels[flooded[done] as usize]);
            flood = number[usize::from(label - FLOODS)];
            for next in
                self.links.iter().filter_map(|&link| self.bounds.node(self.shape.shift(cell, link)))
            {
                match self.labels[next as usize] {
                    BLOCKED => {}
                    UNLABELLED..FLOODS => {
                        self.labels[next as usize] = label;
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
        // If even the last flood ran dry, it keeps the old label.
        let heir = (running == 0).then_some(flood);
        let mut outcomes = vec![None; number.len()];
        for node in flooded {
            let flood = number[usize::from(self.labels[node as usize] - FLOODS)];
            let cut_off = waiting[flood] == 0 && heir != Some(flood);
            let label = *outcomes[flood]
                .get_or_insert_with(|| if cut_off { self.fresh_label() } else { region });
            self.coarse |= cut_off && label == OVERFLOW;
            self.labels[node as usize] = label;
        }
        self.coarse |= running > 1;
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.labels[..]) + size_of_val(&self.merged[..])
    }
}
