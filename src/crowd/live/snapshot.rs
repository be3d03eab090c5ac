//! A crowd at one moment, to return to. Its tables are as large as the map, so they are left out,
//! and follow from its members.

use super::{
    Crowd,
    booking::Scratch,
    holders::{Hold, Holders},
    traffic::Traffic,
};
use crate::{agent::AgentId, crowd::pibt::AgentIndex, geometry::Node};

pub(crate) struct CrowdSnapshot {
    crowd: Crowd,
    holds: Vec<(Node, Hold, AgentIndex)>,
}

impl Crowd {
    pub fn snapshot(&self) -> CrowdSnapshot {
        CrowdSnapshot {
            crowd: self.with_tables(Holders::default(), Traffic::default()),
            holds: self.holds(),
        }
    }

    pub fn restore(
        &mut self,
        snapshot: &CrowdSnapshot,
        mut rename: impl FnMut(AgentId) -> AgentId,
    ) {
        let then = &snapshot.crowd;
        let (mut holders, mut traffic) = Default::default();
        if (self.bounds, self.lattice) == (then.bounds, then.lattice) {
            for (node, hold, who) in self.holds() {
                self.holders.release(node, hold, who);
            }
            self.count_ways(-1);
            (holders, traffic) =
                (std::mem::take(&mut self.holders), std::mem::take(&mut self.traffic));
        }
        *self = then.with_tables(holders, traffic);
        if !self.members.is_empty() {
            self.make_tables();
        }
        for &(node, hold, who) in &snapshot.holds {
            self.holders.set(node, hold, who);
        }
        self.count_ways(1);
        for (_, member) in &mut self.members {
            member.id = rename(member.id);
        }
    }

    fn with_tables(&self, holders: Holders, traffic: Traffic) -> Self {
        Self {
            holders,
            traffic,
            members: self.members.clone(),
            groups: self.groups.clone(),
            requests: self.requests.clone(),
            evasions: self.evasions.clone(),
            plans: self.plans.clone(),
            router: self.router.clone(),
            routes: Vec::new(),
            scratch: Scratch::default(),
            ..*self
        }
    }

    fn holds(&self) -> Vec<(Node, Hold, AgentIndex)> {
        let mut holds = Vec::with_capacity(3 * self.members.len());
        for (who, member) in &self.members {
            let places = [
                (Some(member.occupancy.cell), Hold::On),
                (member.occupancy.step.map(|it| it.from), Hold::Leaving),
                (member.booked.map(|it| it.to), Hold::Booked),
                (member.way.end.into(), Hold::Claimed),
            ];
            for (at, hold) in places.into_iter().filter_map(|(at, hold)| Some((at?, hold))) {
                let nodes = member.footprint.under(at).filter_map(|cell| self.bounds.node(cell));
                let own =
                    nodes.filter(|&node| self.holders.get(node, hold) == Some(who as AgentIndex));
                holds.extend(own.map(|node| (node, hold, who as AgentIndex)));
            }
        }
        holds
    }

    fn count_ways(&mut self, change: i16) {
        for (_, member) in &self.members {
            self.traffic.count_way(member.footprint, &member.way, member.way.counted, change);
        }
    }
}
