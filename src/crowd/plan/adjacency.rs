//! The open cells of a grid, numbered without gaps, and the moves between them.

use crate::{
    geometry::{Bounds, Cell, Lattice, Node},
    graph::{Direction, View},
};

/// An open cell's number.
pub(super) type Vertex = u32;

pub(super) struct Adjacency {
    bounds: Bounds,
    nodes: Vec<Node>,
    /// For each node of the grid, or [`Vertex::MAX`] if it is blocked. Empty if it has only a few of them.
    vertices: Vec<Vertex>,
    pub exits: Lists,
    /// `None` if they are the exits.
    entries: Option<Lists>,
    has_diagonals: bool,
    /// Only if moves lead between floors.
    lattice: Option<Lattice>,
}

/// A list of vertices for each vertex. Each is padded with its own vertex to a multiple of four, so
/// that a search can take four at a time without a branch.
pub(super) struct Lists {
    /// Where each begins among the quads, and its true length.
    spans: Vec<(u32, u32)>,
    quads: Vec<[Vertex; 4]>,
}

impl Lists {
    #[inline]
    pub fn of(&self, vertex: Vertex) -> &[Vertex] {
        let (first, count) = self.spans[vertex as usize];
        &self.quads.as_flattened()[4 * first as usize..][..count as usize]
    }

    #[inline]
    pub fn padded(&self, vertex: Vertex) -> &[[Vertex; 4]] {
        let (first, count) = self.spans[vertex as usize];
        &self.quads[first as usize..][..count.div_ceil(4) as usize]
    }

    /// Every vertex's one quad, if none has more.
    pub fn as_single_quads(&self) -> Option<&[[Vertex; 4]]> {
        (self.quads.len() == self.spans.len()).then_some(&self.quads)
    }
}

#[inline]
fn vertex_of(nodes: &[Node], vertices: &[Vertex], node: Node) -> Option<Vertex> {
    match vertices.get(node as usize) {
        Some(&vertex) => (vertex != Vertex::MAX).then_some(vertex),
        None => nodes.binary_search(&node).ok().map(|vertex| vertex as Vertex),
    }
}

impl Adjacency {
    pub fn new(view: &View) -> Self {
        let nodes: Vec<Node> =
            (0..).zip(view.openings()).filter(|it| it.1).map(|it| it.0).collect();
        let mut vertices = vec![Vertex::MAX; view.node_count()];
        (0..).zip(&nodes).for_each(|(vertex, &node)| vertices[node as usize] = vertex);
        Self::of(view, nodes, vertices)
    }

    /// The moves among some open cells, without links, in a time that does not grow with the grid.
    pub fn among(view: &View, cells: &[Cell]) -> Self {
        let mut nodes: Vec<_> = cells.iter().filter_map(|&it| view.bounds().node(it)).collect();
        nodes.sort_unstable();
        Self::of(view, nodes, Vec::new())
    }

    fn of(view: &View, nodes: Vec<Node>, vertices: Vec<Vertex>) -> Self {
        let lists = |direction| {
            let (mut lists, mut found) =
                (Lists { spans: Vec::new(), quads: Vec::new() }, Vec::new());
            for (vertex, &node) in (0..).zip(&nodes) {
                found.clear();
                let add = |(end, _): (Node, Cell), _, _| {
                    found.extend(
                        vertex_of(&nodes, &vertices, end).filter(|end| !found.contains(end)),
                    );
                };
                if vertices.is_empty() {
                    view.each_move(view.bounds().cell(node), direction, |_| true, add);
                } else {
                    view.each_step(view.bounds().cell(node), direction, |_| true, add);
                }
                lists.spans.push((lists.quads.len() as u32, found.len() as u32));
                found.resize(found.len().max(1).next_multiple_of(4), vertex);
                lists.quads.extend_from_slice(found.as_chunks().0);
            }
            lists
        };
        let is_directed = !view.is_reversible() || view.prices.linked;
        Self {
            bounds: view.bounds(),
            exits: lists(Direction::Forward),
            entries: is_directed.then(|| lists(Direction::Backward)),
            has_diagonals: view.moves.list.iter().any(|step| step.is_diagonal),
            lattice: view.moves.changes_floors().then(|| view.lattice()),
            nodes,
            vertices,
        }
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn entries(&self) -> &Lists {
        self.entries.as_ref().unwrap_or(&self.exits)
    }

    pub fn cell(&self, vertex: Vertex) -> Cell {
        self.bounds.cell(self.nodes[vertex as usize])
    }

    pub fn vertex(&self, cell: Cell) -> Option<Vertex> {
        vertex_of(&self.nodes, &self.vertices, self.bounds.node(cell)?)
    }

    /// Whether a move crosses a diagonal whose ends pass a test.
    #[inline]
    pub fn crosses(
        &self,
        from: Vertex,
        to: Vertex,
        is_taken: impl Fn([Vertex; 2]) -> bool,
    ) -> bool {
        if !self.has_diagonals && self.lattice.is_none() {
            return false;
        }
        let (from, to) = (self.cell(from), self.cell(to));
        let is_taken =
            |a, b| self.vertex(a).zip(self.vertex(b)).is_some_and(|it| is_taken(it.into()));
        match self
            .lattice
            .filter(|it| it.floor(from) != it.floor(to))
            .map(|it| it.corners_of([from, to]))
        {
            Some(corners) => {
                (1..4).any(|nth| corners[nth] != from && is_taken(corners[nth], corners[7 - nth]))
            }
            None => {
                self.has_diagonals
                    && (to - from).abs() == Cell::ONE
                    && is_taken(from.with_x(to.x), from.with_y(to.y))
            }
        }
    }
}
