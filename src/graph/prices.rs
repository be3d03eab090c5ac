//! A profile's costs, reduced to what one grid needs.

use crate::{
    geometry::{Cost, HUNDREDTH, MoveSet, PLAIN, gcd},
    map::{Cells, Kind, Profile, Terrain},
};

/// The price of each terrain on the grid, divided by the greatest common divisor of all prices. Small
/// numbers keep the bucket queue dense, and a grid with one price is searched as if it had none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Prices {
    /// 0 for a terrain that is blocked or absent.
    table: Box<[u32; 256]>,
    divisor: u64,
    /// The [`Cost`] of a length of 1 at a price of 1.
    pub unit: u64,
    pub cheapest: u64,
    pub dearest: u64,
    /// The price of a hundredth, or 0 if the profile reads no cost layer.
    pub hundredth: u64,
    /// What the dearest barrier and the dearest link cost.
    pub dearest_toll: u64,
    pub dearest_link: u64,
    /// Whether the grid has links that the profile may take.
    pub linked: bool,
}

impl Prices {
    /// The terrain is that of the `cells`, and the barriers and links are those of the `map`.
    pub fn new(profile: &Profile, moves: &MoveSet, cells: &Cells, map: &Cells) -> Self {
        let open = || cells.present().map(|id| (id, profile.price(id))).filter(|pair| pair.1 > 0);
        let links =
            || map.links.prices().filter_map(|(kind, it)| profile.scaled_price(kind.into(), it));
        let is_barrier =
            |kind: &Kind| map.barriers.are_in_use() && matches!(kind, Kind::Barrier(_));
        let tolls =
            || profile.priced().filter(is_barrier).filter_map(|kind| profile.price_for(kind));
        let all = open().map(|(_, price)| price).chain(links()).chain(tolls().filter(|&it| it > 0));
        let all = all.chain(profile.has_layers().then_some(HUNDREDTH));
        let divisor = all.map(u64::from).reduce(gcd).unwrap_or(PLAIN.into());
        let mut table = Box::new([0; 256]);
        let (mut cheapest, mut dearest) = (u64::MAX, 1);
        for (terrain, price) in open() {
            let price = u64::from(price) / divisor;
            table[usize::from(terrain.0)] = price as u32;
            (cheapest, dearest) = (cheapest.min(price), dearest.max(price));
        }
        let unit = divisor * moves.grain;
        let greatest = |price: Option<u32>| Cost::of_price(price.unwrap_or(0)).0 / unit;
        Self {
            table,
            divisor,
            unit,
            cheapest: cheapest.min(dearest),
            dearest,
            hundredth: if profile.has_layers() { u64::from(HUNDREDTH) / divisor } else { 0 },
            dearest_toll: greatest(tolls().max()),
            dearest_link: greatest(links().max()),
            linked: links().next().is_some(),
        }
    }

    #[inline]
    pub fn of(&self, terrain: Terrain) -> u64 {
        self.table[usize::from(terrain.0)].into()
    }

    /// Whether a move may cost more than its length times its terrain.
    #[inline]
    pub fn have_extras(&self) -> bool {
        self.hundredth | self.dearest_toll != 0
    }

    /// Whether every move costs just its length, and there are no links.
    pub fn is_uniform(&self) -> bool {
        self.dearest == 1 && !self.linked && !self.have_extras()
    }

    /// Takes in one more link, unless that needs another divisor.
    pub fn try_add_link(&mut self, price: u32) -> bool {
        self.dearest_link = self.dearest_link.max(self.of_step(price));
        self.linked && u64::from(price).is_multiple_of(self.divisor)
    }

    /// What a link or a barrier costs: as much as one straight step at its price.
    #[inline]
    pub fn of_step(&self, price: u32) -> u64 {
        Cost::of_price(price).0 / self.unit
    }

    /// A sum of lengths times these prices, as users see it.
    pub fn cost(&self, distance: u64) -> Cost {
        Cost(distance.saturating_mul(self.unit))
    }
}
