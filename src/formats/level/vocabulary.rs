//! What the words in names and properties say about blocking. They come from maps of public games.

use super::shortened;

/// For what stops a walker: nouns, and then the rest.
const COLLIDERS: &str = "collision collider blocker";
const SOLID: &str = "solid collide collidable colliding blocked blocking impassable unpassable unwalkable nonwalkable";
/// For what looks as if it would.
const SCENERY: &str = "wall obstacle barrier boundary boundaries";
const OPEN: &str = "walkable passable traversable";
/// They add nothing to those. `ge` is the prefix of Grid Engine's properties.
const FILLERS: &str =
    "layer tile object shape box boxes area zone point map grid mask data is has can movement ge";
const NEGATIONS: &str = "no non not without";
/// They make a wall a picture of one, or an old one.
const PRETENCES: &str =
    "bg back background fake secret deco decor decorative old above behind under over on";
/// They make it a wall for something else.
const PURPOSES: &str = "camera light sound sight vision bullet projectile trigger sensor ignore";
/// What gets left among walls and is none: as a name's first or last word, and as its last.
const PLACES: &str = "spawn spawner spawnpoint respawn start playerstart exit entrance entry portal warp teleport teleporter trigger sensor checkpoint waypoint";
const THINGS: &str = "goal finish door doorway stair ladder event marker path patrol item pickup coin camera sound note shadow draft backup copy unused disabled off";
const ACTORS: &str = "player hero npc enemy enemies monster";
/// What follows one is not the thing itself.
const PREPOSITIONS: &str = "of to by near at from";

/// A name in lower case, split at capitals and at all but letters, without fillers.
struct Words(Vec<String>);

/// In the singular or the plural, or as in `iswall`.
fn is_among(word: &str, list: &str) -> bool {
    let forms = [Some(word), word.strip_suffix('s'), word.strip_prefix("is")];
    list.split(' ').any(|it| forms.contains(&Some(it)))
}

impl Words {
    fn of(name: &str) -> Self {
        let (mut spaced, mut follows_small) = (String::new(), false);
        for letter in shortened(name).chars() {
            if follows_small && letter.is_uppercase() {
                spaced.push(' ');
            }
            follows_small = letter.is_lowercase();
            spaced.extend(letter.to_lowercase());
        }
        let bare = |word: &str| match word.strip_suffix("layer").or(word.strip_suffix("tiles")) {
            Some(stem) if stem.len() > 3 => stem.into(),
            _ => word.into(),
        };
        let words = spaced.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty());
        let words = words.take_while(|it| !is_among(it, PREPOSITIONS));
        Self(words.filter(|it| !is_among(it, FILLERS)).map(bare).collect())
    }

    fn has(&self, list: &str) -> bool {
        self.0.iter().any(|it| is_among(it, list))
    }

    fn begins_with(&self, list: &str) -> bool {
        self.0.first().is_some_and(|it| is_among(it, list))
    }

    fn ends_in(&self, list: &str) -> bool {
        self.0.last().is_some_and(|it| is_among(it, list))
    }
}

/// Whether a name is that of one who walks, and so is no wall however solid.
pub(super) fn is_actor(name: &str) -> bool {
    Words::of(name).ends_in(ACTORS)
}

/// What some tags say, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::formats) enum Verdict {
    #[default]
    Silent,
    /// A name such as `spawn`, or `no collision`.
    OtherThing,
    /// A name such as `walls`.
    Scenery,
    /// A name such as `collision`.
    Collision,
    /// Explicit properties.
    Open,
    Blocks,
    Contradictory,
}

impl Verdict {
    /// The last word says what a thing is: `stone wall` is one, and `wall torch` is not.
    pub fn of_name(name: &str) -> Self {
        let words = Words::of(name);
        let is_other = [PLACES, THINGS, ACTORS, OPEN].into_iter().any(|it| words.ends_in(it));
        let verdict = if words.ends_in(COLLIDERS)
            || words.ends_in(SOLID)
            || (words.begins_with("collision") && !is_other)
        {
            Self::Collision
        } else if words.ends_in(SCENERY) {
            Self::Scenery
        } else if is_other || words.begins_with(PLACES) || words.0 == ["light"] {
            Self::OtherThing
        } else {
            Self::Silent
        };
        match verdict.blocks() {
            false if words.has(NEGATIONS) && words.ends_in(OPEN) => Self::Collision,
            _ if words.has(NEGATIONS)
                && [COLLIDERS, SOLID, SCENERY].into_iter().any(|it| words.has(it)) =>
            {
                Self::OtherThing
            }
            true if words.has(PURPOSES) => Self::OtherThing,
            true if words.has(PRETENCES) => Self::Silent,
            _ => verdict,
        }
    }

    /// Only a name of one word counts, since `canClimbWalls` and `bulletCollision` speak of something else.
    pub(super) fn of_property(name: &str, value: &str) -> Self {
        let (words, value) = (Words::of(name), value.trim());
        let is_any = |values: [&str; 3]| values.iter().any(|it| value.eq_ignore_ascii_case(it));
        let blocks = [COLLIDERS, SOLID, SCENERY].into_iter().any(|it| words.ends_in(it))
            || words.0 == ["blocks"];
        // Older editors have no truth values, so `blocked` may stand for true by being there.
        let is_true = is_any(["true", "1", "yes"]) || (value.is_empty() && words.ends_in(SOLID));
        let is_false = is_any(["false", "0", "no"]) || value.eq_ignore_ascii_case("none");
        let verdict = |blocks| if blocks { Self::Blocks } else { Self::Open };
        match words.0.len() {
            1 if words.ends_in("type kind class role tag") => Self::of_name(value),
            _ if !blocks && !words.ends_in(OPEN) => Self::Silent,
            1 if is_true || is_false => verdict(blocks == is_true),
            2 if is_true && words.begins_with(NEGATIONS) => verdict(!blocks),
            _ => Self::Silent,
        }
    }

    pub fn is_explicit(self) -> bool {
        self >= Self::Open
    }

    pub fn blocks(self) -> bool {
        matches!(self, Self::Scenery | Self::Collision | Self::Blocks)
    }

    /// For what has a say of its own, and else takes that of its group, template or tile.
    pub fn or(self, inherited: Self) -> Self {
        let yields = self == Self::Silent || (inherited.is_explicit() && !self.is_explicit());
        if yields { inherited } else { self }
    }
}
