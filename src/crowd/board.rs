//! The open cells of a grid, numbered without gaps, and the moves between them.

use crate::{
    Bounds, Cell, Shape,
    grid::{Cells, Layer, MoveSet, Node, moves::Move},
};

/// An open cell's number.
pub(super) type Square = u32;

pub(super) struct Board {
    bounds: Bounds,
    nodes: Vec<Node>,
    /// For each node of the grid, or [`Square::MAX`] if it is blocked.
    squares: Vec<Square>,
    pub exits: Lists,
    /// `None` if they are the exits.
    entries: Option<Lists>,
    has_diagonals: bool,
}

/// A list of squares for each square. Each is padded with its own square to a multiple of four, so
/// that a flood can take four at a time without a branch.
pub(super) struct Lists {
    /// Where each begins among the quads, and its true length.
    spans: Vec<(u32, u32)>,
    quads: Vec<[Square; 4]>,
}

impl Lists {
    #[inline]
    pub fn of(&self, square: Square) -> &[Square] {
        let (first, count) = self.spans[square as usize];
        &self.quads.as_flattened()[4 * first as usize..][..count as usize]
    }

    #[inline]
    pub fn padded(&self, square: Square) -> &[[Square; 4]] {
        let (first, count) = self.spans[square as usize];
        &self.quads[first as usize..][..count.div_ceil(4) as usize]
    }

    /// Every square's one quad, if none has more.
    pub fn as_single_quads(&self) -> Option<&[[Square; 4]]> {
        (self.quads.len() == self.spans.len()).then_some(&self.quads)
    }
}

impl Board {
    pub fn new(cells: &Cells, layer: &Layer) -> Self {
        let is_open = |node: &Node| layer.prices.of(cells.terrain[*node as usize]) > 0;
        let nodes: Vec<Node> = (0..cells.terrain.len() as Node).filter(is_open).collect();
        let mut squares = vec![Square::MAX; cells.terrain.len()];
        (0..).zip(&nodes).for_each(|(square, &node)| squares[node as usize] = square);
        let lists = |moves: &MoveSet, backward| {
            let (mut lists, mut found) =
                (Lists { spans: Vec::new(), quads: Vec::new() }, Vec::new());
            for (square, &node) in (0..).zip(&nodes) {
                found.clear();
                let add = |(end, _): (Node, Cell), _, _| {
                    found.extend(Some(squares[end as usize]).filter(|end| !found.contains(end)));
                };
                layer.each_step(cells, moves, cells.bounds.cell(node), backward, |_| true, add);
                lists.spans.push((lists.quads.len() as u32, found.len() as u32));
                found.resize(found.len().max(1).next_multiple_of(4), square);
                lists.quads.extend_from_slice(found.as_chunks().0);
            }
            lists
        };
        let is_directed = !layer.moves.is_symmetric() || !cells.links.is_empty();
        Self {
            bounds: cells.bounds,
            exits: lists(&layer.moves, false),
            entries: is_directed.then(|| lists(&layer.moves.reversed(), true)),
            has_diagonals: cells.shape == Shape::Square
                && layer.moves.list.iter().any(Move::is_diagonal),
            nodes,
            squares,
        }
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn entries(&self) -> &Lists {
        self.entries.as_ref().unwrap_or(&self.exits)
    }

    pub fn cell(&self, square: Square) -> Cell {
        self.bounds.cell(self.nodes[square as usize])
    }

    pub fn square(&self, cell: Cell) -> Option<Square> {
        Some(self.squares[self.bounds.node(cell)? as usize]).filter(|&it| it != Square::MAX)
    }

    /// The ends of the diagonal that a move crosses.
    #[inline]
    pub fn crossed_by(&self, from: Square, to: Square) -> Option<[Square; 2]> {
        let (from, to) = self.has_diagonals.then(|| (self.cell(from), self.cell(to)))?;
        ((to - from).abs() == Cell::ONE).then_some(())?;
        Some([self.square(from.with_x(to.x))?, self.square(from.with_y(to.y))?])
    }
}
