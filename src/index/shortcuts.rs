//! The links that cost less than the `auto` formula says of their ends, so that a query need not look at the rest.

use std::collections::BTreeSet;

use crate::{
    geometry::Cell,
    graph::View,
    map::{Edit, Link, LinkKind},
    search::Estimator,
};

#[derive(Clone, Default)]
pub(crate) struct Shortcuts {
    /// Each with its price for the view's profile, the cheapest first.
    links: BTreeSet<(u32, [[i32; 2]; 2], LinkKind)>,
    /// The cost of the cheapest ground, which the formula goes by.
    ground: u64,
}

impl Shortcuts {
    pub(super) fn new(view: &View) -> Self {
        let mut shortcuts = Self { links: BTreeSet::new(), ground: ground(view) };
        view.links().all().for_each(|link| shortcuts.add(view, link));
        shortcuts
    }

    /// Takes in an edit that the view has just followed.
    #[inline]
    pub(super) fn follow(&mut self, view: &View, edit: Edit) {
        if self.ground != ground(view) {
            *self = Self::new(view);
        } else if let Edit::Link { from, to, kind, old, new } = edit {
            let link = |cost| Link { from, to, cost, kind };
            if let Some(price) = old.and_then(|cost| view.profile.link_price(link(cost))) {
                self.links.remove(&(price, [from.into(), to.into()], kind));
            }
            if let Some(cost) = new {
                self.add(view, link(cost));
            }
        }
    }

    fn add(&mut self, view: &View, link: Link) {
        let is_short = |&price: &u32| {
            Estimator::tightest(view).is_beaten_by((link.from, link.to, view.prices.of_step(price)))
        };
        if let Some(price) = view.profile.link_price(link).filter(is_short) {
            self.links.insert((price, [link.from.into(), link.to.into()], link.kind));
        }
    }

    /// The ends and cost of each, the cheapest first.
    pub fn iter(&self, view: &View) -> impl Iterator<Item = (Cell, Cell, u64)> {
        self.links
            .iter()
            .map(|&(price, [from, to], _)| (from.into(), to.into(), view.prices.of_step(price)))
    }
}

#[inline]
fn ground(view: &View) -> u64 {
    view.prices.cheapest * view.prices.unit
}
