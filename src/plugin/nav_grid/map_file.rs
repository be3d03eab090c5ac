//! Grids that come from asset files, and follow them.

use std::{
    collections::{BTreeSet, HashMap},
    io,
    path::{Path, PathBuf},
};

use bevy_app::prelude::*;
use bevy_asset::{
    AssetEventSystems, AssetLoadFailedEvent, AssetLoader, LoadContext, ReflectHandle, io::Reader,
    prelude::*,
};
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

use crate::{
    formats::{self, FileError, Rule},
    geometry::{Layout, Rows},
    grid::Grid,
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
            .add_systems(PostUpdate, fill_grids.after(AssetEventSystems));
    }
}

/// A map file of any [kind](formats), with the tilesets or levels that it keeps in other files.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct MapFile {
    path: PathBuf,
    files: HashMap<PathBuf, Result<Vec<u8>, String>>,
}

impl MapFile {
    /// The grid that a rule makes of it.
    ///
    /// # Errors
    /// The file and the cause.
    pub fn grid(&self, rule: &Rule) -> Result<Grid, FileError> {
        let fetch = |path: &Path| {
            self.files.get(path).ok_or(io::ErrorKind::NotFound)?.clone().map_err(io::Error::other)
        };
        rule.load_with(&self.path, fetch)
    }
}

#[derive(TypePath)]
struct MapLoader;

impl AssetLoader for MapLoader {
    type Asset = MapFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> io::Result<MapFile> {
        let (path, mut bytes, mut files) =
            (context.path().path().to_owned(), Vec::new(), HashMap::new());
        reader.read_to_end(&mut bytes).await?;
        for name in BTreeSet::from_iter(formats::companions(&path, &bytes)) {
            let contents = match context.path().resolve_embed_str(&name) {
                Ok(asset) => context.read_asset_bytes(asset).await.map_err(|why| why.to_string()),
                Err(why) => Err(why.to_string()),
            };
            files.insert(path.parent().unwrap_or(&path).join(name), contents);
        }
        files.insert(path.clone(), Ok(bytes));
        Ok(MapFile { path, files })
    }
}

/// Fills its entity's [`NavGrid`] from a file, and again whenever Bevy reloads that.
///
/// The file gives the cells and what lies on them, the shape and the costs. The grid keeps its moves, layout and obstacles.
/// Unless the entity has a `NavGrid` of its own, row 0 is at the top, as in the editor. A grid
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
#[require(HasRead, NavGrid = NavGrid::default().with_layout(Layout::default().with_rows(Rows::Down)))]
#[non_exhaustive]
pub struct MapSource {
    /// The file.
    pub file: Handle<MapFile>,
    /// What blocks in it.
    pub rule: Rule,
}

impl MapSource {
    /// Reads a file by the usual conventions.
    pub fn new(file: Handle<MapFile>) -> Self {
        Self { file, rule: Rule::default() }
    }

    /// Sets [`rule`](Self::rule).
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }
}

/// Marks a grid that has been filled from its present source. It is saved with the world.
#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
#[type_path = "bevy_courser::plugin"]
struct FilledFromFile;

/// Whether this run of the game has seen the file. It is not saved.
#[derive(Component, Default)]
struct HasRead(bool);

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

fn fill_grids(
    mut events: MessageReader<AssetEvent<MapFile>>,
    mut failures: MessageReader<AssetLoadFailedEvent<MapFile>>,
    files: Res<Assets<MapFile>>,
    mut grids: Query<(Entity, Ref<MapSource>, &mut NavGrid, &mut HasRead, Has<FilledFromFile>)>,
    mut commands: Commands,
) {
    let (events, failures): (Vec<_>, Vec<_>) = (events.read().collect(), failures.read().collect());
    for (entity, source, mut nav, mut has_read, is_filled) in &mut grids {
        for failure in failures.iter().filter(|failure| failure.id == source.file.id()) {
            commands.trigger(MapFailed { entity, reason: failure.error.to_string() });
        }
        if source.is_changed() && has_read.0 {
            commands.entity(entity).try_remove::<FilledFromFile>();
        }
        let is_new = events
            .iter()
            .any(|event| event.is_added(&source.file) || event.is_modified(&source.file));
        match files
            .get(&source.file)
            .filter(|_| is_new || source.is_changed())
            .map(|file| file.grid(&source.rule))
        {
            Some(Ok(grid)) => {
                let is_loaded_game = !std::mem::replace(&mut has_read.0, true)
                    && is_filled
                    && nav.bounds().area() > 0;
                if !is_loaded_game {
                    adopt(&mut nav, grid);
                    commands.entity(entity).try_insert(FilledFromFile);
                }
                commands.trigger(MapLoaded { entity });
            }
            Some(Err(why)) => {
                log::error!("{why}");
                commands.trigger(MapFailed { entity, reason: why.to_string() });
            }
            None => {}
        }
    }
}

/// Edits cell by cell where it can, so that only the agents that are affected reroute.
fn adopt(old: &mut Grid, new: Grid) {
    let profile = old.profile().clone().overlaid_with(new.profile());
    // What a file has none of, such as links in a Tiled map, is the game's own and stays.
    let is_alike = |own: bool, is_equal: bool| !own || is_equal;
    if (old.bounds(), old.shape()) == (new.bounds(), new.shape())
        && is_alike(new.floor_rows().is_some(), old.floor_rows() == new.floor_rows())
        && is_alike(new.links().next().is_some(), old.links().eq(new.links()))
        && is_alike(new.barriers().next().is_some(), old.barriers().eq(new.barriers()))
        && is_alike(new.has_heights(), old.heights().eq(new.heights()))
        && new.map.cells().layers.iter().all(|(id, it)| old.map.cells().layers.get(id) == Some(it))
    {
        old.set_profile(profile);
        old.set_many(new.bounds().cells().zip(new.terrain().iter().copied()));
    } else {
        *old = new.with_profile(profile).with_index_budget(old.map.budget());
    }
}
