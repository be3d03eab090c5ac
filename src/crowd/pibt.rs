//! Gives each agent its next cell, by PIBT: priority inheritance with backtracking (Okumura and others,
//! 2019). An agent that wants another's cell has that one choose first, among the cells that are left.
//!
//! Pushing cannot clear a dead end. There the pusher backs out to a fork and draws the other after
//! it, which is the swap rule of LaCAM\* (Okumura, 2023).

/// An agent's number in its crowd.
pub(crate) type AgentIndex = u32;

/// Agents and the cells that they have booked: those of a planned turn, or of a running game.
pub(crate) trait Timestep {
    type Place: Copy + Eq;

    fn place(&self, who: AgentIndex) -> Self::Place;
    fn occupant(&self, place: Self::Place) -> Option<AgentIndex>;
    /// Visits the places that are one move from a place.
    fn each_exit(&self, who: AgentIndex, place: Self::Place, visit: impl FnMut(Self::Place));
    /// Whether somebody is at home in a place with one exit, so that it is no room to turn in.
    fn is_occupied_dead_end(&self, who: AgentIndex, place: Self::Place) -> bool;
    /// Whether a move, about so many moves `ahead` of an agent, is on its way.
    fn advances(&mut self, who: AgentIndex, step: [Self::Place; 2], ahead: usize) -> bool;
    /// Whether an agent's way ends at a place, about so many moves `ahead`.
    fn ends_at(&self, who: AgentIndex, place: Self::Place, ahead: usize) -> bool;
    /// Whether the swap rule may be used for one agent to get past another.
    fn may_swap(&self, who: AgentIndex, other: AgentIndex) -> bool;

    /// Adds the places that an agent could choose, its own among them, each with a score. The
    /// lowest is the best.
    fn rank(
        &mut self,
        who: AgentIndex,
        pusher: Option<AgentIndex>,
        options: &mut Vec<(u64, Self::Place)>,
    );
    /// Adds any places that [`rank`](Self::rank) left out for leading back.
    fn rank_retreats(&mut self, _who: AgentIndex, _options: &mut Vec<(u64, Self::Place)>) {}
    fn is_undecided(&self, who: AgentIndex) -> bool;
    /// Books a place, unless it is taken or the move would collide.
    fn try_book(&mut self, who: AgentIndex, place: Self::Place) -> bool;
    /// An undecided agent in the way of another's booking.
    fn blocker(&self, who: AgentIndex) -> Option<AgentIndex>;
    /// Makes a booking final, or drops it.
    fn conclude(&mut self, who: AgentIndex, kept: bool);
    /// Keeps an agent where it is, whoever has booked that place.
    fn hold(&mut self, who: AgentIndex);
}

/// A row of agents, each pushed by the one before. It is kept here and not on the call stack, since
/// in a packed crowd it may have to be thousands long to end at a free place.
pub(crate) struct Pibt<Place> {
    row: Vec<Chooser<Place>>,
    /// The options of each, one after another.
    options: Vec<(u64, Place)>,
}

struct Chooser<Place> {
    who: AgentIndex,
    here: Place,
    /// Where its options begin, and the one that it is trying.
    first: usize,
    option: usize,
    /// The agent that it backs away for.
    partner: Option<AgentIndex>,
}

impl<Place> Default for Pibt<Place> {
    fn default() -> Self {
        Self { row: Vec::new(), options: Vec::new() }
    }
}

impl<Place: Copy + Eq> Pibt<Place> {
    /// Decides for an agent and any that it pushes. `false` means that it could book nothing.
    pub fn choose<T: Timestep<Place = Place>>(
        &mut self,
        timestep: &mut T,
        who: AgentIndex,
    ) -> bool {
        let (mut last, mut has_booked) = (self.begin(timestep, who, None), false);
        loop {
            while !has_booked && let Some(&(_, place)) = self.options.get(last.option) {
                has_booked = timestep.try_book(last.who, place);
                last.option += usize::from(!has_booked);
            }
            if has_booked && let Some(other) = timestep.blocker(last.who) {
                let pushed = self.begin(timestep, other, Some(last.who));
                self.row.push(std::mem::replace(&mut last, pushed));
                has_booked = false;
                continue;
            }
            self.options.truncate(last.first);
            if has_booked {
                timestep.conclude(last.who, true);
                if let Some(partner) = last.partner.filter(|_| last.option == last.first) {
                    draw(timestep, partner, last.here);
                }
            } else {
                timestep.hold(last.who);
            }
            let Some(pusher) = self.row.pop() else { return has_booked };
            last = pusher;
            if !has_booked {
                timestep.conclude(last.who, false);
                last.option += 1;
            }
        }
    }

    /// Lists an agent's options, the best first.
    #[inline]
    fn begin<T: Timestep<Place = Place>>(
        &mut self,
        timestep: &mut T,
        who: AgentIndex,
        pusher: Option<AgentIndex>,
    ) -> Chooser<Place> {
        let (first, here) = (self.options.len(), timestep.place(who));
        timestep.rank(who, pusher, &mut self.options);
        let own = &mut self.options[first..];
        own.sort_by_key(|option| option.0);
        let partner = own.get(1).and_then(|_| swap_partner(timestep, who, own[0].1));
        if partner.is_some() {
            let ranked = self.options.len();
            timestep.rank_retreats(who, &mut self.options);
            self.options[ranked..].sort_by_key(|option| option.0);
            self.options[first..].reverse();
        }
        Chooser { who, here, first, option: first, partner }
    }
}

/// Has an agent follow into a place that another is leaving.
fn draw<T: Timestep>(timestep: &mut T, who: AgentIndex, place: T::Place) {
    let mut can_go = false;
    timestep.each_exit(who, timestep.place(who), |exit| can_go |= exit == place);
    if can_go && timestep.is_undecided(who) && timestep.try_book(who, place) {
        timestep.conclude(who, true);
    }
}

/// The agent that this one must back away for, rather than go on to its `best` place.
fn swap_partner<T: Timestep>(
    timestep: &mut T,
    who: AgentIndex,
    best: T::Place,
) -> Option<AgentIndex> {
    let here = timestep.place(who);
    if best == here || matches!(beyond(timestep, who, [here, best]), Passage::Fork) {
        return None;
    }
    let ahead = timestep.occupant(best).filter(|&other| {
        timestep.is_undecided(other)
            && timestep.may_swap(who, other)
            && must_swap(timestep, [who, other], [here, best])
    });
    // One that follows it in would find it in the way, so it lets that one go first.
    let partner = ahead.or_else(|| {
        let (mut behind, mut count) = ([0; 8], 0);
        timestep.each_exit(who, here, |exit| {
            if let Some(other) = timestep.occupant(exit).filter(|_| exit != best && count < 8) {
                behind[count] = other;
                count += 1;
            }
        });
        behind.into_iter().take(count).find(|&other| {
            timestep.may_swap(other, who) && must_swap(timestep, [other, who], [here, best])
        })
    });
    partner.filter(|_| leads_to_fork(timestep, who, [best, here]))
}

enum Passage<Place> {
    DeadEnd,
    Onward(Place),
    Fork,
}

/// What lies past the end of a step.
#[inline]
fn beyond<T: Timestep>(
    timestep: &T,
    who: AgentIndex,
    [from, to]: [T::Place; 2],
) -> Passage<T::Place> {
    let mut passage = Passage::DeadEnd;
    timestep.each_exit(who, to, |exit| match passage {
        Passage::Fork => {}
        _ if exit == from || timestep.is_occupied_dead_end(who, exit) => {}
        Passage::DeadEnd => passage = Passage::Onward(exit),
        Passage::Onward(_) => passage = Passage::Fork,
    });
    passage
}

/// No corridor is followed further than this, which also ends the walk round a ring.
const LONGEST_CORRIDOR: usize = 1024;

/// Whether pushing on from a step would leave the pushed agent shut in behind the pusher.
fn must_swap<T: Timestep>(
    timestep: &mut T,
    [pusher, other]: [AgentIndex; 2],
    mut step: [T::Place; 2],
) -> bool {
    for ahead in 0..LONGEST_CORRIDOR {
        if timestep.advances(pusher, step, ahead) {
            match beyond(timestep, pusher, step) {
                Passage::Fork => return false,
                Passage::Onward(next) => {
                    step = [step[1], next];
                    continue;
                }
                Passage::DeadEnd => {}
            }
        } else if !timestep.ends_at(pusher, step[0], ahead) {
            return false;
        }
        return !timestep.advances(other, step, ahead);
    }
    false
}

fn leads_to_fork<T: Timestep>(timestep: &T, who: AgentIndex, mut step: [T::Place; 2]) -> bool {
    let start = step[0];
    for _ in 0..LONGEST_CORRIDOR {
        match beyond(timestep, who, step) {
            Passage::Fork => return true,
            Passage::Onward(next) if next != start => step = [step[1], next],
            _ => break,
        }
    }
    false
}
