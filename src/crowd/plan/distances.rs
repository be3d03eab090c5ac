//! The fewest moves from each vertex to each agent's goal, searched only as far as anyone has asked.

use super::adjacency::{Adjacency, Vertex};
use crate::crowd::pibt::AgentIndex;

pub(super) struct Distances<'a> {
    graph: &'a Adjacency,
    /// For each agent and vertex, one more than the distance, or 0 until the search gets there.
    table: Vec<u16>,
    /// The vertices that each agent's search reached last.
    fronts: Vec<Vec<Vertex>>,
    queue: Vec<Vertex>,
}

impl<'a> Distances<'a> {
    /// The distance of a vertex from which no moves lead to the goal.
    pub const NEVER: u16 = u16::MAX;

    pub fn new(graph: &'a Adjacency, goals: &[Vertex]) -> Self {
        let mut table = vec![0; goals.len() * graph.size()];
        for (agent, &goal) in goals.iter().enumerate() {
            table[agent * graph.size() + goal as usize] = 1;
        }
        let fronts = goals.iter().map(|&goal| vec![goal]).collect();
        Self { graph, table, fronts, queue: vec![0; graph.size() + 1] }
    }

    #[inline]
    pub fn of(&mut self, who: AgentIndex, vertex: Vertex) -> u16 {
        match self.table[who as usize * self.graph.size() + vertex as usize] {
            0 => self.search_to(who as usize, vertex),
            known => known - 1,
        }
    }

    #[inline(never)]
    fn search_to(&mut self, who: usize, vertex: Vertex) -> u16 {
        let (size, entries) = (self.graph.size(), self.graph.entries());
        let (row, front) = (&mut self.table[who * size..][..size], &mut self.fronts[who]);
        match entries.as_single_quads() {
            Some(quads) => breadth_first(row, front, &mut self.queue, vertex, |at| {
                std::slice::from_ref(&quads[at as usize])
            }),
            None => breadth_first(row, front, &mut self.queue, vertex, |at| entries.padded(at)),
        }
        row[vertex as usize].wrapping_sub(1)
    }
}

/// Spreads a whole ring at a time, until it has passed a vertex by a little.
fn breadth_first<'a>(
    row: &mut [u16],
    front: &mut Vec<Vertex>,
    queue: &mut [Vertex],
    vertex: Vertex,
    entries: impl Fn(Vertex) -> &'a [[Vertex; 4]],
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
        rings_past += u32::from(row[vertex as usize] != 0);
    }
    front.clear();
    front.extend_from_slice(&queue[head..tail]);
}
