//! Gives each agent its next cell, by priority inheritance with backtracking (Okumura and others,
//! 2019). An agent that wants another's cell has that one choose first, among the cells that are left.
//!
//! Pushing cannot clear a dead end. There the pusher backs out to a fork and draws the other after
//! it, which is the swap rule of LaCAM\* (Okumura, 2023).

/// An agent's number in its crowd.
pub(crate) type Who = u32;

/// Agents and the cells that they have booked: those of a planned turn, or of a running game.
pub(crate) trait Floor {
    type Place: Copy + Eq;
    /// The longest row of agents that one may push.
    const LONGEST_PUSH: u32;

    fn place(&self, who: Who) -> Self::Place;
    fn occupant(&self, place: Self::Place) -> Option<Who>;
    /// Visits the places that are one move from a place.
    fn each_exit(&self, who: Who, place: Self::Place, visit: impl FnMut(Self::Place));
    /// Whether somebody is at home in a place with one exit, so that it is no room to turn in.
    fn is_filled_nook(&self, who: Who, place: Self::Place) -> bool;
    /// Whether a move, about so many moves `ahead` of an agent, is on its way.
    fn advances(&mut self, who: Who, step: [Self::Place; 2], ahead: usize) -> bool;
    /// Whether an agent's way ends at a place, about so many moves `ahead`.
    fn ends_at(&self, who: Who, place: Self::Place, ahead: usize) -> bool;
    /// Whether the swap rule may be used for one agent to get past another.
    fn may_swap(&self, who: Who, other: Who) -> bool;

    /// Adds the places that an agent could choose, its own among them, each with a score. The
    /// lowest is the best.
    fn rank(&mut self, who: Who, pusher: Option<Who>, options: &mut Vec<(u64, Self::Place)>);
    fn is_undecided(&self, who: Who) -> bool;
    /// Books a place, unless it is taken or the move would collide.
    fn try_book(&mut self, who: Who, place: Self::Place) -> bool;
    /// An undecided agent in the way of another's booking.
    fn blocker(&self, who: Who) -> Option<Who>;
    /// Makes a booking final, or drops it.
    fn conclude(&mut self, who: Who, kept: bool);
    /// Keeps an agent where it is, whoever has booked that place.
    fn hold(&mut self, who: Who);
}

/// The options of every agent in a push, one after another.
pub(crate) struct Chooser<Place>(Vec<(u64, Place)>);

impl<Place> Default for Chooser<Place> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Place: Copy + Eq> Chooser<Place> {
    /// Decides for an agent and any that it pushes. `false` means that it could book nothing.
    pub fn choose<F: Floor<Place = Place>>(&mut self, floor: &mut F, who: Who) -> bool {
        self.push(floor, who, None, F::LONGEST_PUSH)
    }

    fn push<F: Floor<Place = Place>>(
        &mut self,
        floor: &mut F,
        who: Who,
        pusher: Option<Who>,
        reach: u32,
    ) -> bool {
        let (first, here) = (self.0.len(), floor.place(who));
        floor.rank(who, pusher, &mut self.0);
        let options = &mut self.0[first..];
        options.sort_by_key(|option| option.0);
        let partner = options.get(1).and_then(|_| swap_partner(floor, who, options[0].1));
        if partner.is_some() {
            options.reverse();
        }
        let chosen = (first..self.0.len()).find(|&option| {
            if !floor.try_book(who, self.0[option].1) {
                return false;
            }
            let mut is_clear = true;
            while is_clear && let Some(other) = floor.blocker(who) {
                is_clear = reach > 0 && self.push(floor, other, Some(who), reach - 1);
            }
            floor.conclude(who, is_clear);
            is_clear
        });
        self.0.truncate(first);
        match (chosen, partner) {
            (None, _) => floor.hold(who),
            (Some(option), Some(partner)) if option == first => draw(floor, partner, here),
            _ => {}
        }
        chosen.is_some()
    }
}

/// Has an agent follow into a place that another is leaving.
fn draw<F: Floor>(floor: &mut F, who: Who, place: F::Place) {
    let mut can_go = false;
    floor.each_exit(who, floor.place(who), |exit| can_go |= exit == place);
    if can_go && floor.is_undecided(who) && floor.try_book(who, place) {
        floor.conclude(who, true);
    }
}

/// The agent that this one must back away for, rather than go on to its `best` place.
fn swap_partner<F: Floor>(floor: &mut F, who: Who, best: F::Place) -> Option<Who> {
    let here = floor.place(who);
    if best == here || matches!(beyond(floor, who, [here, best]), Passage::Fork) {
        return None;
    }
    let ahead = floor.occupant(best).filter(|&other| {
        floor.is_undecided(other)
            && floor.may_swap(who, other)
            && must_swap(floor, [who, other], [here, best])
    });
    // One that follows it in would find it in the way, so it lets that one go first.
    let partner = ahead.or_else(|| {
        let (mut behind, mut count) = ([0; 8], 0);
        floor.each_exit(who, here, |exit| {
            if let Some(other) = floor.occupant(exit).filter(|_| exit != best && count < 8) {
                behind[count] = other;
                count += 1;
            }
        });
        behind.into_iter().take(count).find(|&other| {
            floor.may_swap(other, who) && must_swap(floor, [other, who], [here, best])
        })
    });
    partner.filter(|_| leads_to_fork(floor, who, [best, here]))
}

enum Passage<Place> {
    DeadEnd,
    Onward(Place),
    Fork,
}

/// What lies past the end of a step.
#[inline]
fn beyond<F: Floor>(floor: &F, who: Who, [from, to]: [F::Place; 2]) -> Passage<F::Place> {
    let mut passage = Passage::DeadEnd;
    floor.each_exit(who, to, |exit| match passage {
        Passage::Fork => {}
        _ if exit == from || floor.is_filled_nook(who, exit) => {}
        Passage::DeadEnd => passage = Passage::Onward(exit),
        Passage::Onward(_) => passage = Passage::Fork,
    });
    passage
}

/// No corridor is followed further than this, which also ends the walk round a ring.
const LONGEST_CORRIDOR: usize = 1024;

/// Whether pushing on from a step would leave the pushed agent shut in behind the pusher.
fn must_swap<F: Floor>(floor: &mut F, [pusher, other]: [Who; 2], mut step: [F::Place; 2]) -> bool {
    for ahead in 0..LONGEST_CORRIDOR {
        if floor.advances(pusher, step, ahead) {
            match beyond(floor, pusher, step) {
                Passage::Fork => return false,
                Passage::Onward(next) => {
                    step = [step[1], next];
                    continue;
                }
                Passage::DeadEnd => {}
            }
        } else if !floor.ends_at(pusher, step[0], ahead) {
            return false;
        }
        return !floor.advances(other, step, ahead);
    }
    false
}

fn leads_to_fork<F: Floor>(floor: &F, who: Who, mut step: [F::Place; 2]) -> bool {
    let start = step[0];
    for _ in 0..LONGEST_CORRIDOR {
        match beyond(floor, who, step) {
            Passage::Fork => return true,
            Passage::Onward(next) if next != start => step = [step[1], next],
            _ => break,
        }
    }
    false
}
