//! A profile's terrain costs, reduced to what one grid needs.

use crate::{
    geometry::{Cost, PARTS, PLAIN},
    map::{Cells, Profile, Terrain},
};

/// The price of each terrain on the grid, divided by their greatest common divisor. Small numbers
/// keep the bucket queue dense, and a grid with one price is searched as if it had none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Prices {
    /// 0 for a terrain that is blocked or absent.
    table: Box<[u32; 256]>,
    /// The divisor, in hundredths of plain ground.
    pub unit: u64,
    pub cheapest: u64,
    pub dearest: u64,
    /// Whether the grid has links, whose prices the divisor also divides.
    pub linked: bool,
}

impl Prices {
    pub fn new(profile: &Profile, cells: &Cells) -> Self {
        let open = || cells.present().map(|id| (id, profile.price(id))).filter(|pair| pair.1 > 0);
        let unit = open()
            .map(|(_, price)| price)
            .chain(cells.links.all().map(|link| link.2))
            .reduce(gcd)
            .unwrap_or(PLAIN);
        let mut table = Box::new([0; 256]);
        let (mut cheapest, mut dearest) = (u32::MAX, 1);
        for (terrain, price) in open() {
            table[usize::from(terrain.0)] = price / unit;
            (cheapest, dearest) = (cheapest.min(price / unit), dearest.max(price / unit));
        }
        let cheapest = cheapest.min(dearest);
        Self {
            table,
            unit: u64::from(unit) * PARTS,
            cheapest: cheapest.into(),
            dearest: dearest.into(),
            linked: !cells.links.is_empty(),
        }
    }

    #[inline]
    pub fn of(&self, terrain: Terrain) -> u64 {
        self.table[usize::from(terrain.0)].into()
    }

    /// Whether all open cells cost the same, and there are no links.
    pub fn is_uniform(&self) -> bool {
        self.dearest == 1 && !self.linked
    }

    /// Whether one more link, with a price in hundredths, leaves these as they are.
    pub fn can_add_link(&self, price: u32) -> bool {
        self.linked && (u64::from(price) * PARTS).is_multiple_of(self.unit)
    }

    /// The length of a link with a price in hundredths.
    pub fn of_link(&self, price: u32) -> u64 {
        Cost::of_price(price).0 / self.unit
    }

    /// A sum of lengths times these prices, as users see it.
    pub fn cost(&self, distance: u64) -> Cost {
        Cost(distance.saturating_mul(self.unit))
    }
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
