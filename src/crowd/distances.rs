//! The fewest moves from each square to each agent's goal, flooded only as far as anyone has asked.

use super::{
    board::{Board, Square},
    step::Who,
};

pub(super) struct Distances<'a> {
    board: &'a Board,
    /// For each agent and square, one more than the distance, or 0 until the flood gets there.
    table: Vec<u16>,
    /// The squares that each agent's flood reached last.
    fronts: Vec<Vec<Square>>,
    queue: Vec<Square>,
}

impl<'a> Distances<'a> {
    /// The distance of a square from which no moves lead to the goal.
    pub const NEVER: u16 = u16::MAX;

    pub fn new(board: &'a Board, goals: &[Square]) -> Self {
        let mut table = vec![0; goals.len() * board.size()];
        for (agent, &goal) in goals.iter().enumerate() {
            table[agent * board.size() + goal as usize] = 1;
        }
        let fronts = goals.iter().map(|&goal| vec![goal]).collect();
        Self { board, table, fronts, queue: vec![0; board.size() + 1] }
    }

    #[inline]
    pub fn of(&mut self, who: Who, square: Square) -> u16 {
        match self.table[who as usize * self.board.size() + square as usize] {
            0 => self.flood_to(who as usize, square),
            known => known - 1,
        }
    }

    #[inline(never)]
    fn flood_to(&mut self, who: usize, square: Square) -> u16 {
        let (size, entries) = (self.board.size(), self.board.entries());
        let (row, front) = (&mut self.table[who * size..][..size], &mut self.fronts[who]);
        match entries.as_single_quads() {
            Some(quads) => flood(row, front, &mut self.queue, square, |at| {
                std::slice::from_ref(&quads[at as usize])
            }),
            None => flood(row, front, &mut self.queue, square, |at| entries.padded(at)),
        }
        row[square as usize].wrapping_sub(1)
    }
}

/// Spreads a whole ring at a time, until it has passed a square by a little.
fn flood<'a>(
    row: &mut [u16],
    front: &mut Vec<Square>,
    queue: &mut [Square],
    square: Square,
    entries: impl Fn(Square) -> &'a [[Square; 4]],
) {
    let (mut head, mut tail, mut rings_past) = (0, front.len(), 0);
    queue[..tail].copy_from_slice(front);
    while head < tail && rings_past < 2 {
        let (ring_end, further) = (tail, row[queue[head] as usize].saturating_add(1));
        for at in head..ring_end {
            for quad in entries(queue[at]) {
                for &next in quad {
                    let known = &mut row[next as usize];
                    let is_new = *known == 0;
                    *known = std::hint::select_unpredictable(is_new, further, *known);
                    queue[tail] = next;
                    tail += usize::from(is_new);
                }
            }
        }
        head = ring_end;
        rings_past += u32::from(row[square as usize] != 0);
    }
    front.clear();
    front.extend_from_slice(&queue[head..tail]);
}
