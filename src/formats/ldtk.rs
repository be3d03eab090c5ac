//! LDtk projects: the IntGrid layers of one level.

use std::path::Path;

use serde::Deserialize;

use super::{
    Candidate, Choice, Fault, Fetch, Question, Rule, decode,
    level::{Layer, Level, unknown, visit_row},
};
use crate::{
    geometry::{Bounds, Shape},
    grid::Grid,
    names::is_named,
};

/// A project, a world or a level. A level's own file is one too.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Part {
    identifier: String,
    defs: Definitions,
    worlds: Vec<Part>,
    levels: Vec<Part>,
    px_wid: u32,
    px_hei: u32,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<Instance>>,
}

#[derive(Default, Deserialize)]
struct Definitions {
    layers: Vec<Definition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Definition {
    identifier: String,
    #[serde(default)]
    int_grid_values: Vec<Value>,
}

#[derive(Deserialize)]
struct Value {
    value: u32,
    identifier: Option<String>,
}

#[derive(Deserialize)]
struct Instance {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    width: u32,
    #[serde(rename = "__cHei")]
    height: u32,
    #[serde(rename = "intGridCsv", default)]
    values: Vec<u32>,
}

fn parse(text: &str) -> Result<Part, Fault> {
    serde_json::from_str(text)
        .map_err(|why| Fault::invalid(format_args!("it is not a whole LDtk file: {why}")))
}

impl Part {
    /// Each level with its name, which in a project of several worlds begins with that of its own.
    fn all_levels(&self) -> Vec<(String, &Self)> {
        let own = self.levels.iter().chain(self.layer_instances.as_ref().map(|_| self));
        let of_worlds = self.worlds.iter().flat_map(|world| {
            world
                .levels
                .iter()
                .map(|level| (format!("{}/{}", world.identifier, level.identifier), level))
        });
        own.map(|level| (level.identifier.clone(), level)).chain(of_worlds).collect()
    }

    fn choose_level(&self, wanted: Option<&str>) -> Result<&Self, Fault> {
        let levels = self.all_levels();
        let matches = |wanted, (name, level): &(String, &Self)| {
            is_named(name, wanted) || is_named(&level.identifier, wanted)
        };
        let mut fitting: Vec<_> =
            levels.iter().filter(|it| wanted.is_none_or(|wanted| matches(wanted, it))).collect();
        if fitting.is_empty() {
            fitting
                .extend(wanted.and_then(|wanted| levels.get(wanted.trim().parse::<usize>().ok()?)));
        }
        let describe = |(name, level): &&(String, &Self)| Candidate {
            name: name.clone(),
            detail: format!("{} × {} pixels", level.px_wid, level.px_hei),
        };
        match (&fitting[..], wanted) {
            ([only], _) => Ok(only.1),
            ([], Some(wanted)) => {
                Err(unknown("level", wanted, levels.iter().map(|it| it.0.clone())))
            }
            ([], None) => Err(Fault::invalid("it has no LDtk level")),
            _ => Err(Fault::Ambiguous(Choice {
                question: Question::Level,
                candidates: fitting.iter().map(describe).collect(),
            })),
        }
    }
}

#[cfg(asset)]
pub(super) fn level_files(text: &str) -> Vec<String> {
    let project = parse(text).unwrap_or_default();
    project.all_levels().iter().filter_map(|(_, level)| level.external_rel_path.clone()).collect()
}

pub(super) fn read(text: &str, rule: &Rule, fetch: Fetch) -> Result<Grid, Fault> {
    let project = parse(text)?;
    let (mut level, external);
    level = project.choose_level(rule.level.as_deref())?;
    if let (None, Some(file)) = (&level.layer_instances, &level.external_rel_path) {
        let bytes = fetch(Path::new(file))
            .map_err(|why| Fault::invalid(format_args!("its level {file}: {why}")))?;
        external = parse(&decode(&bytes))?;
        level = &external;
    }
    let instance = choose_layer(&project, level, rule)?;
    let bounds = Bounds::new((0, 0), instance.width, instance.height).map_err(Fault::invalid)?;
    if instance.values.len() != bounds.area() || bounds.area() == 0 {
        let (name, count) = (&instance.name, instance.values.len());
        return Err(Fault::invalid(format_args!(
            "layer {name} has {count} values for {} cells",
            bounds.area()
        )));
    }
    let read = Box::new(|visit: super::level::Visit| {
        visit_row(0, &instance.values, visit);
        Ok(())
    });
    let layers = vec![Layer { names: vec![instance.name.clone()], size: 0, read }];
    let names = value_names(&project, instance).map(|(value, name)| (value, vec![name])).collect();
    Level { bounds, shape: Shape::Square, layers, names, numbers_are_kinds: true }.into_grid(rule)
}

fn value_names(project: &Part, instance: &Instance) -> impl Iterator<Item = (u32, String)> {
    let definition = project.defs.layers.iter().find(|it| it.identifier == instance.name);
    let values = definition.into_iter().flat_map(|it| &it.int_grid_values);
    values.filter_map(|it| Some((it.value, it.identifier.as_ref()?.to_lowercase())))
}

/// Layers may differ in their size of cell and in what their values mean, so only one is read.
fn choose_layer<'a>(project: &Part, level: &'a Part, rule: &Rule) -> Result<&'a Instance, Fault> {
    let all: Vec<_> =
        level.layer_instances.iter().flatten().filter(|it| it.kind == "IntGrid").collect();
    if let Some(wanted) = &rule.layer {
        let missing = || unknown("IntGrid layer", wanted, all.iter().map(|it| it.name.clone()));
        return all.iter().copied().find(|it| is_named(&it.name, wanted)).ok_or_else(missing);
    }
    let blocks = |it: &&&Instance| {
        std::iter::once(it.name.clone())
            .chain(value_names(project, it).map(|it| it.1))
            .any(|name| super::level::is_blocking(&name))
    };
    let describe = |it: &&Instance| Candidate {
        name: it.name.clone(),
        detail: format!("{} × {} cells", it.width, it.height),
    };
    match (&all[..], &all.iter().filter(blocks).collect::<Vec<_>>()[..]) {
        ([], _) => {
            Err(Fault::invalid(format_args!("level {} has no IntGrid layer", level.identifier)))
        }
        ([only], _) | (_, &[only]) => Ok(only),
        _ => Err(Fault::Ambiguous(Choice {
            question: Question::Layer,
            candidates: all.iter().map(describe).collect(),
        })),
    }
}
