//! Entities that are barriers or links for as long as they exist.

use bevy_ecs::{entity_disabling::Disabled, prelude::*, system::SystemParam};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use glam::{Vec3, Vec4Swizzles};

use super::{
    binding::{GridBinding, OnGrid},
    edits::LastSeen,
    space::{Hierarchy, Space},
};
use crate::{
    OnRemove,
    geometry::{Cell, Moves},
    map::{Barrier, Link, LinkError, LinkKind, Revision},
    plugin::{NavGrid, order::SpawnOrder},
};

/// Puts a [`Barrier`] on the side between two cells that is nearest to an entity's `Transform`, until
/// it moves, is despawned or loses this component. The side is then left bare.
///
/// ```
/// # use bevy_courser::prelude::*;
/// # use bevy_transform::components::Transform;
/// # fn build(nav: &NavGrid, mut commands: bevy_ecs::system::Commands) {
/// let between = nav.position((3, 0)).midpoint(nav.position((4, 0)));
/// commands.spawn((Partition(Barrier::FENCE), Transform::from_translation(between)));
/// # }
/// ```
#[doc(alias("fence", "door", "thin wall"))]
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Transform, Fitted, SpawnOrder)]
#[type_path = "bevy_courser::plugin"]
pub struct Partition(pub Barrier);

/// Adds a [`Link`] from the cell under an entity's `Transform`, until it moves, is despawned or loses
/// this component. It takes the place of any link of its kind between those cells. One that cannot be made is logged.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let ladder = LinkTo::new((4, 12), 2.0).of_kind(LinkKind::STAIRS).both_ways();
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Transform, Fitted, SpawnOrder)]
#[non_exhaustive]
#[type_path = "bevy_courser::plugin"]
pub struct LinkTo {
    /// The far end.
    pub cell: Cell,
    /// What it costs.
    pub steps: f32,
    /// What it is.
    pub kind: LinkKind,
    /// Whether another leads back.
    pub is_two_way: bool,
}

impl LinkTo {
    /// A one-way teleporter.
    pub fn new(cell: impl Into<Cell>, steps: f32) -> Self {
        Self { cell: cell.into(), steps, kind: LinkKind::TELEPORTER, is_two_way: false }
    }

    /// Sets [`kind`](Self::kind).
    #[must_use]
    pub const fn of_kind(self, kind: LinkKind) -> Self {
        Self { kind, ..self }
    }

    /// Turns [`is_two_way`](Self::is_two_way) on.
    #[must_use]
    pub const fn both_ways(self) -> Self {
        Self { is_two_way: true, ..self }
    }

    fn links(self, nav: &NavGrid, from: Cell) -> Result<Vec<Link>, LinkError> {
        let link =
            nav.map.check_link(Link::new(from, self.cell, self.steps)?.of_kind(self.kind))?;
        Ok(link.both_ways()[..=usize::from(self.is_two_way)].to_vec())
    }
}

/// What an entity has put on a grid.
#[derive(Clone, Default, PartialEq)]
struct Fitting {
    side: Option<([Cell; 2], Barrier)>,
    links: Vec<Link>,
}

/// With the revision of the grid when it was last put on.
#[derive(Component, Clone, Default)]
#[component(clone_behavior = Ignore)]
pub(in crate::plugin) struct Fitted(#[entities] GridBinding, Fitting, Option<Revision>);

/// Whether anything has been taken off a grid, which another entity may have put there too.
#[derive(Resource, Clone, Default)]
pub(in crate::plugin) struct Unfitted(bool);

impl Fitting {
    fn put_on(&self, nav: &mut NavGrid) {
        // Both have been checked, and a side at the edge of the grid needs no barrier.
        _ = self.side.map(|([a, b], barrier)| nav.set_barrier(a, b, barrier));
        _ = nav.add_links(self.links.iter().copied());
    }

    /// A grid that has since been put in that one's place keeps all that it came with.
    fn take_off(self, nav: &mut NavGrid, put_on: Option<Revision>) {
        if !put_on.is_some_and(|then| then.is_of_same_grid(nav.revision())) {
            return;
        }
        self.side.into_iter().for_each(|([a, b], _)| nav.remove_barrier(a, b));
        nav.remove_links(self.links);
    }
}

fn nearest_side(nav: &NavGrid, position: Vec3, space: &Space) -> Option<[Cell; 2]> {
    let (shape, (cell, point)) = (nav.shape(), nav.locate(nav.read(position, space)));
    let toward = point.xy() - nav.centre(cell).xy();
    let beside = Moves::Four.offsets(shape).into_iter().map(|way| shape.shift(cell, way));
    let lean = |next: &Cell| (shape.centre(*next) - shape.centre(cell)).dot(toward);
    nav.bounds()
        .contains(cell)
        .then_some([cell, beside.max_by(|a, b| lean(a).total_cmp(&lean(b)))?])
}

type Fixture = (
    Option<Ref<'static, Partition>>,
    Option<Ref<'static, LinkTo>>,
    Ref<'static, Transform>,
    Option<&'static OnGrid>,
    Option<&'static ChildOf>,
    &'static mut Fitted,
    &'static SpawnOrder,
);

pub(in crate::plugin) fn fit(
    mut fixtures: Query<Fixture>,
    mut grids: Query<(Entity, &mut NavGrid, &LastSeen), Allow<Disabled>>,
    enabled: Query<Entity, With<NavGrid>>,
    hierarchy: Hierarchy,
    mut unfitted: ResMut<Unfitted>,
) {
    let only = enabled.single().ok();
    let is_upset = std::mem::take(&mut unfitted.0);
    let checks_all = is_upset || grids.iter().any(|(_, nav, seen)| !seen.is_the_same_grid(nav));
    let mut outdated = Vec::new();
    for (partition, link, transform, on_grid, parent, mut fitted, order) in &mut fixtures {
        let Fitted(binding, fitting, put_on) = &mut *fitted;
        let current = binding.grid.filter(|&grid| grids.contains(grid));
        let wanted = binding.choose(on_grid, |it| grids.contains(it), only);
        let space = wanted.map_or_default(|grid| hierarchy.space(parent, grid));
        let is_moved = (wanted, &space) != (binding.grid, &binding.space) || transform.is_changed();
        if !(checks_all
            || is_moved
            || partition.iter().any(Ref::is_changed)
            || link.iter().any(Ref::is_changed))
        {
            continue;
        }
        let new = wanted.and_then(|grid| grids.get(grid).ok()).map_or_else(
            Fitting::default,
            |(_, nav, _)| {
                let from = nav.cell_of(transform.translation, [1; 2], &space);
                // A grid that has yet to be loaded has no cells.
                let links =
                    link.filter(|_| nav.bounds().area() > 0).map(|link| link.links(nav, from));
                Fitting {
                    side: partition.and_then(|it| {
                        Some((nearest_side(nav, transform.translation, &space)?, it.0))
                    }),
                    links: links
                        .and_then(|it| it.inspect_err(|why| log::warn!("{why}")).ok())
                        .unwrap_or_default(),
                }
            },
        );
        if (wanted, &new) != (current, fitting) {
            outdated.push((*order, current, std::mem::replace(fitting, new), *put_on));
        }
        (binding.grid, binding.space) = (wanted, space);
    }
    if outdated.is_empty() && !checks_all {
        return;
    }
    outdated.sort_by_key(|it| it.0);
    for (_, grid, old, put_on) in outdated {
        if let Some((_, mut nav, _)) = grid.and_then(|grid| grids.get_mut(grid).ok()) {
            old.take_off(&mut nav, put_on);
        }
    }
    // Putting on what is there already is no edit.
    for (.., mut fitted, _) in fixtures.iter_mut().sort::<&SpawnOrder>() {
        let Fitted(binding, fitting, put_on) = &mut *fitted;
        if let Some((_, mut nav, _)) = binding.grid.and_then(|grid| grids.get_mut(grid).ok()) {
            fitting.put_on(&mut nav);
            *put_on = Some(nav.revision());
        }
    }
}

/// Fixtures and their grids, even those that are disabled.
#[derive(SystemParam)]
pub(in crate::plugin) struct Fittings<'w, 's> {
    fitted: Query<'w, 's, &'static mut Fitted, Allow<Disabled>>,
    grids: Query<'w, 's, &'static mut NavGrid, Allow<Disabled>>,
    unfitted: ResMut<'w, Unfitted>,
}

impl Fittings<'_, '_> {
    pub fn take_off(&mut self, fixture: Entity) {
        if let Ok(Fitted(binding, fitting, put_on)) =
            self.fitted.get_mut(fixture).map(Mut::into_inner)
            && let Some(mut nav) = binding.grid.and_then(|grid| self.grids.get_mut(grid).ok())
        {
            std::mem::take(fitting).take_off(&mut nav, *put_on);
            self.unfitted.0 = true;
        }
    }
}

pub(in crate::plugin) fn take_off(removed: OnRemove<(Partition, LinkTo)>, mut fittings: Fittings) {
    fittings.take_off(removed.entity);
}
