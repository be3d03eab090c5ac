//! Map files as assets.

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
};

use bevy_asset::{AssetLoader, AssetPath, AssetServerMode, LoadContext, io::Reader, prelude::*};
use bevy_reflect::prelude::*;

use crate::{
    formats::{self, FileError, Import, Rule},
    grid::Grid,
};

/// A map file of any [kind](formats), with the other files that it names.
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
        self.import(rule).map(|it| it.grid)
    }

    /// The same with its markers, and a report of how it was read.
    ///
    /// # Errors
    /// The file and the cause.
    pub fn import(&self, rule: &Rule) -> Result<Import, FileError> {
        let fetch = |path: &Path| {
            self.files.get(path).ok_or(io::ErrorKind::NotFound)?.clone().map_err(io::Error::other)
        };
        rule.import_with(&self.path, fetch)
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Reads what a map names, and what those files name in turn, as a template does its tileset.
    async fn gather(map: &AssetPath<'_>, bytes: Vec<u8>, source: &mut impl Source) -> Self {
        let path = map.path().to_owned();
        let own_name = Path::new(path.file_name().unwrap_or_default());
        let mut wanted: Vec<_> =
            formats::companions(own_name, &bytes).into_iter().map(|it| (it, true)).collect();
        let mut files = HashMap::from([(path.clone(), Ok(bytes))]);
        let mut room = formats::MAX_FILE_BYTES;
        while let Some((name, may_name_more)) = wanted.pop().filter(|_| room > 0) {
            let key = path.with_file_name("").join(&name);
            if files.contains_key(&key) {
                continue;
            }
            let contents = match map.resolve_embed_str(&name.to_string_lossy().replace('\\', "/")) {
                Ok(asset) => source.read(asset).await,
                Err(why) => Err(why.to_string()),
            };
            let named = contents
                .iter()
                .filter(|_| may_name_more)
                .flat_map(|it| formats::companions(&name, it));
            wanted.extend(named.map(|it| (it, false)));
            room = room.saturating_sub(contents.as_ref().map_or(0, Vec::len).max(1 << 12) as u64);
            files.insert(key, contents);
        }
        Self { path, files }
    }

    /// Reads a file whose `.meta` names another loader. Bevy leaves its handle loading for ever, and tells nobody.
    pub(super) async fn read_past_meta(
        mut server: AssetServer,
        path: AssetPath<'static>,
    ) -> Option<Result<Self, String>> {
        let meta = reader(&server, &path).ok()?.read_meta_bytes(path.path()).await.ok()?;
        let loader = str::from_utf8(&meta).ok()?.split_once("loader:")?.1.split('"').nth(1)?;
        server
            .get_asset_loader_with_type_name(loader)
            .await
            .ok()
            .filter(|_| loader != MapLoader::type_path())?;
        Some(match server.read(path.clone()).await {
            Ok(bytes) => Ok(Self::gather(&path, bytes, &mut server).await),
            Err(why) => Err(format!("{path}: {why}")),
        })
    }
}

/// Where the files that a map names come from.
trait Source {
    async fn read(&mut self, path: AssetPath<'static>) -> Result<Vec<u8>, String>;
}

/// The map is loaded again when one of them changes.
impl Source for LoadContext<'_> {
    async fn read(&mut self, path: AssetPath<'static>) -> Result<Vec<u8>, String> {
        self.read_asset_bytes(path).await.map_err(|why| why.to_string())
    }
}

impl Source for AssetServer {
    async fn read(&mut self, path: AssetPath<'static>) -> Result<Vec<u8>, String> {
        if path.is_unapproved() {
            return Err("it is outside the folder of assets".into());
        }
        let mut file =
            reader(self, &path)?.read(path.path()).await.map_err(|why| why.to_string())?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).await.map(|_| bytes).map_err(|why| why.to_string())
    }
}

fn reader<'a>(
    server: &'a AssetServer,
    path: &AssetPath,
) -> Result<&'a dyn bevy_asset::io::ErasedAssetReader, String> {
    let source = server.get_source(path.source()).map_err(|why| why.to_string())?;
    match server.mode() {
        AssetServerMode::Unprocessed => Ok(source.reader()),
        AssetServerMode::Processed => source.processed_reader().map_err(|why| why.to_string()),
    }
}

#[derive(TypePath)]
pub(super) struct MapLoader;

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
        let (path, mut bytes) = (context.path().clone(), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        Ok(MapFile::gather(&path, bytes, context).await)
    }
}
