//! One turn of a plan, in which every agent moves at once.

use super::{
    board::{Board, Square},
    distances::Distances,
    scramble,
    step::{Floor, Who},
};

const NONE: u32 = u32::MAX;
/// What counts against a square among those that are equally far from the goal.
const DISTURBS: u64 = 32;
const HINDERS: u64 = 2 * DISTURBS;

pub(super) struct Turn<'a> {
    pub board: &'a Board,
    distances: Distances<'a>,
    goals: &'a [Square],
    /// Where each agent is, and where it will be.
    now: Vec<Square>,
    pub next: Vec<Square>,
    /// Who is on each square, and who will be.
    occupants: Vec<Who>,
    bookings: Vec<Who>,
    draws: u64,
}

impl<'a> Turn<'a> {
    pub fn new(board: &'a Board, distances: Distances<'a>, goals: &'a [Square]) -> Self {
        let (occupants, bookings) = (vec![NONE; board.size()], vec![NONE; board.size()]);

        Self {
            board,
            distances,
            goals,
            now: Vec::new(),
            next: Vec::new(),
            occupants,
            bookings,
            draws: 0,
        }
    }

    /// Begins again, with the agents on some squares.
    pub fn reset(&mut self, squares: &[Square]) {
        self.now.iter().for_each(|&square| self.occupants[square as usize] = NONE);
        for &square in self.next.iter().filter(|&&square| square != NONE) {
            self.bookings[square as usize] = NONE;
        }
        squares.clone_into(&mut self.now);
        self.next.clear();
        self.next.resize(squares.len(), NONE);
        (0..).zip(squares).for_each(|(who, &square)| self.occupants[square as usize] = who);
    }

    #[inline]
    fn is_moving(&self, from: Square, to: Square) -> bool {
        self.occupant(from).is_some_and(|who| self.next[who as usize] == to)
    }
}

impl Floor for Turn<'_> {
    type Place = Square;
    const LONGEST_PUSH: u32 = 256;

    #[inline]
    fn place(&self, who: Who) -> Square {
        self.now[who as usize]
    }

    #[inline]
    fn occupant(&self, square: Square) -> Option<Who> {
        Some(self.occupants[square as usize]).filter(|&who| who != NONE)
    }

    #[inline]
    fn each_exit(&self, _: Who, square: Square, visit: impl FnMut(Square)) {
        self.board.exits.of(square).iter().copied().for_each(visit);
    }

    #[inline]
    fn is_filled_nook(&self, _: Who, square: Square) -> bool {
        self.board.exits.of(square).len() == 1
            && self.occupant(square).is_some_and(|who| self.goals[who as usize] == square)
    }

    #[inline]
    fn advances(&mut self, who: Who, [from, to]: [Square; 2], _: usize) -> bool {
        self.distances.of(who, to) < self.distances.of(who, from)
    }

    fn ends_at(&self, who: Who, square: Square, _: usize) -> bool {
        self.goals[who as usize] == square
    }

    fn may_swap(&self, _: Who, _: Who) -> bool {
        true
    }

    /// By distance; then by how many neighbours it would stand in the way of (Okumura and Nagai,
    /// 2025), and whether it would have to push; then by lot.
    fn rank(&mut self, who: Who, _: Option<Who>, options: &mut Vec<(u64, Square)>) {
        let (here, board) = (self.place(who), self.board);
        if here == self.goals[who as usize] && self.bookings[here as usize] == NONE {
            return options.push((0, here));
        }
        let exits = board.exits.of(here);
        self.draws += 1;
        let mut lots = scramble(self.draws);
        options.push((u64::from(self.distances.of(who, here)) << 32, here));
        let first = options.len();
        for &exit in exits {
            lots = lots.rotate_right(5);
            let disturbs = self
                .occupant(exit)
                .is_some_and(|other| self.is_undecided(other) || self.ends_at(other, exit, 0));
            let distance = u64::from(self.distances.of(who, exit)) << 32;
            options.push((distance + u64::from(disturbs) * DISTURBS + lots % DISTURBS, exit));
        }
        for &beside in exits {
            let Some(other) = self.occupant(beside) else { continue };
            let from = self.distances.of(other, beside);

            for (score, exit) in &mut options[first..] {
                *score += u64::from(self.distances.of(other, *exit) < from) * HINDERS;
            }
        }
    }

    #[inline]
    fn is_undecided(&self, who: Who) -> bool {
        self.next[who as usize] == NONE
    }

    #[inline]
    fn try_book(&mut self, who: Who, square: Square) -> bool {
        let here = self.place(who);
        let crosses = |[a, b]: [Square; 2]| self.is_moving(a, b) || self.is_moving(b, a);
        let is_free = self.bookings[square as usize] == NONE
            && !self.is_moving(square, here)
            && !self.board.crossed_by(here, square).is_some_and(crosses);
        if is_free {
            (self.bookings[square as usize], self.next[who as usize]) = (who, square);
        }
        is_free
    }

    #[inline]
    fn blocker(&self, who: Who) -> Option<Who> {
        self.occupant(self.next[who as usize]).filter(|&other| self.is_undecided(other))
    }

    #[inline]
    fn conclude(&mut self, who: Who, kept: bool) {
        if !kept {
            let square = std::mem::replace(&mut self.next[who as usize], NONE);
            if self.bookings[square as usize] == who {
                self.bookings[square as usize] = NONE;
            }
        }
    }

    fn hold(&mut self, who: Who) {
        let here = self.place(who);
        (self.bookings[here as usize], self.next[who as usize]) = (who, here);
    }
}
