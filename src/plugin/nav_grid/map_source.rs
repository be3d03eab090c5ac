//! Grids that come from asset files, and follow them.

use std::ops::Deref;

use bevy_app::prelude::*;
use bevy_asset::{AssetEventSystems, AssetLoadFailedEvent, LoadState, ReflectHandle, prelude::*};
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_tasks::{IoTaskPool, Task, futures::check_ready};

use super::map_file::{MapFile, MapLoader};
use crate::{
    formats::{Import, MapAnchor, Rule},
    geometry::{Layout, Plane, Rows},
    plugin::NavGrid,
};

/// Loads [`MapFile`]s, and fills the grid of each [`MapSource`]. Add it after Bevy's `AssetPlugin`.
///
/// Its loader claims no file ending, so the same file can also be loaded by the crate that draws it.
#[derive(Clone, Copy, Debug, Default)]
pub struct CourserAssetPlugin;

impl Plugin for CourserAssetPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<MapFile>()
            .register_asset_loader(MapLoader)
            .register_type::<(MapSource, FilledFromFile)>()
            .register_type_data::<Handle<MapFile>, ReflectHandle>()
            .add_systems(
                PostUpdate,
                (await_files.before(AssetEventSystems), fill_grids.after(AssetEventSystems)),
            );
    }
}

/// Fills its entity's [`NavGrid`] from a file, and again whenever Bevy reloads that.
///
/// The file gives the cells and what lies on them, the shape and the costs. The grid keeps its moves and obstacles,
/// and its layout unless there is an [anchor](Self::with_anchor). The entity also gets an [`ImportedMap`].
/// Unless it has a `NavGrid` of its own, row 0 is at the top, as in the editor. A grid
/// that Bevy's world serialization has loaded keeps its edits, until the file or the rule changes.
///
/// ```
/// # use bevy_courser::{MapSource, formats::Rule};
/// # fn setup(mut commands: bevy_ecs::system::Commands, assets: bevy_ecs::system::Res<bevy_asset::AssetServer>) {
/// commands.spawn(MapSource::new(assets.load("dungeon.ldtk")).with_rule(Rule::default().with_level("Crypt")));
/// # }
/// ```
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Clone)]
#[type_path = "bevy_courser::plugin"]
#[require(NavGrid = NavGrid::default().with_layout(Layout::default().with_rows(Rows::Down)))]
#[non_exhaustive]
pub struct MapSource {
    /// The file.
    pub file: Handle<MapFile>,
    /// What blocks in it.
    pub rule: Rule,
    /// With one, the file gives the layout too.
    #[reflect(default)]
    pub anchor: Option<MapAnchor>,
}

impl MapSource {
    /// Reads a file by the usual conventions.
    pub fn new(file: Handle<MapFile>) -> Self {
        Self { file, rule: Rule::default(), anchor: None }
    }

    /// Sets [`rule`](Self::rule).
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// Lays each cell under its tile, as drawn by a crate that has this point of the map at the
    /// entity's origin. Put the source on that crate's own entity.
    #[must_use]
    pub fn with_anchor(self, anchor: MapAnchor) -> Self {
        Self { anchor: Some(anchor), ..self }
    }
}

/// Marks a grid that has been filled from its present source. It is saved with the world.
#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
#[type_path = "bevy_courser::plugin"]
struct FilledFromFile;

/// What a [`MapSource`] last made of its file, before any edit by the game. It is there once [`MapLoaded`] is triggered.
///
/// ```
/// # use bevy_courser::prelude::*;
/// # use bevy_ecs::prelude::*;
/// # use bevy_transform::components::Transform;
/// fn spawn(loaded: On<MapLoaded>, maps: Query<(&ImportedMap, &NavGrid)>, mut commands: Commands) -> Result {
///     let (map, nav) = maps.get(loaded.entity)?;
///     for marker in map.markers.iter().filter(|it| it.class == "guard") {
///         commands.spawn((Agent::default(), Transform::from_translation(nav.position(marker.cell))));
///     }
///     Ok(())
/// }
/// ```
#[derive(Component, Debug)]
pub struct ImportedMap(Import);

impl Deref for ImportedMap {
    type Target = Import;

    fn deref(&self) -> &Import {
        &self.0
    }
}

/// A grid has been filled from its [`MapSource`], for the first time or again.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapLoaded {
    /// The grid.
    pub entity: Entity,
}

/// A [`MapSource`] could not be read, and its grid stays as it was. The cause is logged too.
#[derive(EntityEvent, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapFailed {
    /// The grid.
    pub entity: Entity,
    /// The file and the cause.
    pub reason: String,
}

/// The reading of a file that Bevy may never deliver.
#[derive(Component)]
struct PastMeta(Task<Option<Result<MapFile, String>>>);

fn fail(entity: Entity, reason: String, commands: &mut Commands) {
    log::error!("{reason}");
    commands.trigger(MapFailed { entity, reason });
}

/// Sees that each source gets its file, or is told why not.
fn await_files(
    mut failures: MessageReader<AssetLoadFailedEvent<MapFile>>,
    (server, mut files): (Res<AssetServer>, ResMut<Assets<MapFile>>),
    mut sources: Query<(Entity, Ref<MapSource>, Option<&mut PastMeta>)>,
    mut commands: Commands,
) {
    let failures: Vec<_> = failures.read().collect();
    for (entity, source, task) in &mut sources {
        let is_new = source.is_changed() && !files.contains(&source.file);
        let fresh =
            failures.iter().find(|it| it.id == source.file.id()).map(|it| it.error.to_string());
        match (fresh, is_new.then(|| server.load_state(&source.file)), source.file.path()) {
            (Some(why), ..) => fail(entity, why, &mut commands),
            (_, Some(LoadState::Failed(why)), _) => fail(entity, why.to_string(), &mut commands),
            (_, Some(_), Some(path)) => {
                let reading = MapFile::read_past_meta(server.clone(), path.clone());
                commands.entity(entity).try_insert(PastMeta(IoTaskPool::get().spawn(reading)));
                continue;
            }
            _ => {}
        }
        if let Some(result) = task.and_then(|mut it| check_ready(&mut it.0)) {
            commands.entity(entity).try_remove::<PastMeta>();
            match result.filter(|_| !source.is_changed() && !files.contains(&source.file)) {
                Some(Ok(file)) => _ = files.insert(&source.file, file),
                Some(Err(why)) => fail(entity, why, &mut commands),
                None => {}
            }
        }
    }
}

fn fill_grids(
    mut events: MessageReader<AssetEvent<MapFile>>,
    files: Res<Assets<MapFile>>,
    mut grids: Query<(
        Entity,
        Ref<MapSource>,
        &mut NavGrid,
        Option<&ImportedMap>,
        Has<FilledFromFile>,
    )>,
    mut commands: Commands,
) {
    let events: Vec<_> = events.read().collect();
    for (entity, source, mut nav, last, is_filled) in &mut grids {
        let is_new =
            events.iter().any(|it| it.is_added(&source.file) || it.is_modified(&source.file));
        let Some(file) = files.get(&source.file).filter(|_| is_new || source.is_changed()) else {
            continue;
        };
        let import = match file.import(&source.rule) {
            Ok(import) => import,
            Err(why) => {
                fail(entity, why.to_string(), &mut commands);
                continue;
            }
        };
        let is_loaded_game = last.is_none() && is_filled && nav.bounds().area() > 0;
        if !is_loaded_game {
            nav.follow_file(last.map(|it| &it.grid), &import.grid);
            if let Some(anchor) = source.anchor {
                let (Layout { plane, floors, .. }, mut layout) =
                    (nav.layout, import.layout(anchor));
                // Up the screen is toward −Z.
                layout.origin.y *= if plane == Plane::Xz { -1.0 } else { 1.0 };
                nav.layout = Layout { plane, floors, ..layout };
            }
        }
        if !import.report.is_plain() {
            log::info!("{}: {}", file.path().display(), import.report);
        }
        commands.entity(entity).try_insert((FilledFromFile, ImportedMap(import)));
        commands.trigger(MapLoaded { entity });
    }
}
