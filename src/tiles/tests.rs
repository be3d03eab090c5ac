//! Holds every instruction set that this processor has to the same results.

use fearless_simd::Level;

use super::{Outcome, TileIndex, TileSearch};
use crate::{
    geometry::{Bounds, sample},
    graph::{Avoided, View},
    map::{Cells, Profile, Terrain},
    search::Estimator,
};

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let others = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let others = [None];
    [Level::baseline(), best].into_iter().chain(others.into_iter().flatten()).collect()
}

#[test]
fn every_vector_width_gives_the_same_routes_for_the_same_work() {
    let bounds = Bounds::new((0, 0), 100, 70).unwrap();
    let terrain =
        (0..7000).map(|nth: u32| Terrain([0, 0, 0, 1, 2, 2, 0][sample(nth * nth, 7) as usize]));
    let view = View::kept(
        &Profile::default().with_cost(Terrain(2), 2.5).unwrap(),
        &Cells::new(bounds, terrain.collect()),
    );
    let open: Vec<_> =
        (0..60).map(|nth| sample(nth, 7000)).filter(|&it| view.is_open(bounds.cell(it))).collect();
    let play = |level| {
        let (mut index, mut search) =
            (TileIndex::new(&view).unwrap(), Box::<TileSearch>::default());
        let (mut routes, mut work) = (Vec::new(), u64::MAX);
        index.set_level(level);
        for (nth, ends) in open.windows(2).enumerate() {
            index.upkeep(&view, usize::MAX / 2, nth == 20, &mut work);
            let tiled = index.of(&view).unwrap();
            search.begin(&tiled, (ends[0], &ends[1..]), Avoided::NONE, Estimator::tightest(&view));
            if let Some(Outcome::Found { legs, .. }) =
                search.advance(&tiled, Avoided::NONE, &mut work)
            {
                routes.push((legs, work));
            }
        }
        routes
    };
    let results: Vec<_> = levels().into_iter().map(play).collect();
    assert!(results[0].len() > 30 && results.iter().all(|it| *it == results[0]));
}
