//! Which of a project's levels make the map.

use std::collections::BTreeMap;

use super::schema::Part;
use crate::{
    formats::{
        Candidate, Choice, Fault, Question,
        import::counted,
        level::{shortened, unknown},
    },
    names::is_named,
};

const MAX_LEVELS: usize = 4096;
/// What stands for the only world of a project, unless a level is called that.
const ALL: &str = "all";

pub(super) struct Chosen<'a> {
    pub levels: Vec<&'a Part>,
    pub used: Vec<String>,
    pub left_out: Vec<String>,
}

/// Levels that have places beside each other.
struct World<'a> {
    name: &'a str,
    /// Those at the depth that has the most.
    levels: Vec<&'a Part>,
}

impl<'a> World<'a> {
    fn of(name: &'a str, world: &'a Part) -> Option<Self> {
        let mut depths = BTreeMap::<_, Vec<_>>::new();
        for level in &world.levels {
            depths.entry(level.world_depth).or_default().push(level);
        }
        let levels = depths.into_values().rev().max_by_key(Vec::len).filter(|it| it.len() > 1)?;
        matches!(world.world_layout.as_deref(), Some("Free" | "GridVania"))
            .then_some(Self { name, levels })
    }

    /// Whether all are joined along their sides, and none lies on another.
    fn is_one_piece(&self) -> bool {
        let shared = |a: &Part, b: &Part| {
            a.corners()[1].min(b.corners()[1]) - a.corners()[0].max(b.corners()[0])
        };
        let (mut apart, mut reached) = (self.levels[1..].to_vec(), vec![self.levels[0]]);
        while let Some(level) = reached.pop() {
            if apart.iter().chain(&reached).any(|it| shared(level, it).min_element() > 0.0) {
                return false;
            }
            let touches = |it: &mut &Part| {
                shared(level, it).min_element() == 0.0 && shared(level, it).max_element() > 0.0
            };
            reached.extend(apart.extract_if(.., touches));
        }
        apart.is_empty()
    }
}

impl<'a> Chosen<'a> {
    pub fn of(project: &'a Part, wanted: Option<&str>) -> Result<Self, Fault> {
        let all = named_levels(project);
        if all.len() > MAX_LEVELS {
            return Err(Fault::invalid(format_args!("it has more than {MAX_LEVELS} levels")));
        }
        let worlds = project.worlds.iter().filter_map(|it| World::of(&it.identifier, it));
        let worlds: Vec<_> = World::of(ALL, project).into_iter().chain(worlds).collect();
        let matches = |wanted, (name, level): &(String, &Part)| {
            is_named(name, wanted) || is_named(&level.identifier, wanted)
        };
        let mut fitting: Vec<_> =
            all.iter().filter(|it| wanted.is_none_or(|wanted| matches(wanted, it))).collect();
        if fitting.is_empty() {
            fitting.extend(wanted.and_then(|wanted| all.get(wanted.trim().parse::<usize>().ok()?)));
        }
        let world = match (wanted, &worlds[..]) {
            (None, [only]) => {
                Some(only).filter(|it| project.worlds.len() <= 1 && it.is_one_piece())
            }
            (Some(wanted), [only]) if is_named(wanted, ALL) => Some(only),
            _ => worlds.iter().find(|it| wanted.is_some_and(|wanted| is_named(it.name, wanted))),
        };
        let (levels, used) = match (&fitting[..], world, wanted) {
            ([only], ..) => (vec![only.1], format!("level {}", only.0)),
            (_, Some(world), _) => {
                (world.levels.clone(), format!("{} joined", counted(world.levels.len(), "level")))
            }
            ([], _, Some(wanted)) => {
                return Err(unknown("level", wanted, all.iter().map(|it| it.0.clone())));
            }
            ([], ..) => return Err(Fault::invalid("it has no LDtk level")),
            _ => return Err(ask(&fitting, if wanted.is_none() { &worlds } else { &[] })),
        };
        let others = all.len() - levels.len();
        let left_out = (others > 0).then(|| counted(others, "other level")).into_iter().collect();
        Ok(Self { levels, used: vec![used], left_out })
    }
}

/// In a project of several worlds, a level's name begins with that of its own.
fn named_levels(project: &Part) -> Vec<(String, &Part)> {
    let own = project.levels.iter().chain(project.layer_instances.as_ref().map(|_| project));
    let of_worlds = project.worlds.iter().flat_map(|world| {
        world.levels.iter().map(|level| {
            (format!("{}/{}", shortened(&world.identifier), shortened(&level.identifier)), level)
        })
    });
    own.map(|level| (shortened(&level.identifier), level))
        .chain(of_worlds)
        .take(MAX_LEVELS + 1)
        .collect()
}

fn ask(levels: &[&(String, &Part)], worlds: &[World]) -> Fault {
    let levels = levels.iter().map(|(name, level)| Candidate {
        name: name.clone(),
        detail: format!("{} × {} pixels", level.px_wid, level.px_hei),
    });
    let worlds = worlds.iter().map(|it| Candidate {
        name: shortened(it.name),
        detail: format!("{} in one grid", counted(it.levels.len(), "level")),
    });
    Fault::Ambiguous(Choice {
        question: Question::Level,
        candidates: levels.chain(worlds).collect(),
        reason: String::new(),
    })
}
