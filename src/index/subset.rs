//! Subsets of a tree's points. A subset of a Hilbert order is still in order, so none is sorted
//! again, other than by tag.

use super::order::Sorter;
use super::packets::Packets;
use super::tree::Tree;
use crate::types::Location;

/// The most non-members that a scan skips one by one. With more, it builds a tree of the members
/// alone.
const MOST_EXCLUDED: usize = 8;

/// Working memory for the tree and the queries of one scan. Closures are given a point's source.
#[derive(Default)]
pub(crate) struct Subset {
    excluded: smallvec::SmallVec<[u32; MOST_EXCLUDED + 1]>,
    tree: Tree,
    queries: Packets,
}

/// The members of a scan, and the queries that some of them make about the others.
pub(crate) struct Among<'a> {
    pub tree: &'a Tree,
    /// Whether its packets carry the members' tags. If not, all have the same.
    pub tagged: bool,
    /// The query points. Their sources are ordinals of `tree`, unless these are `tree`'s own
    /// packets.
    pub queries: &'a Packets,
    /// Set if every member makes a query with this one tag. `queries` is then `tree`'s own packets.
    pub query_tag: Option<u64>,
    /// How many members make a query.
    pub askers: usize,
    /// The sorted ordinals of non-members that are in `tree`, and perhaps in `queries`. Skipping a
    /// player or two is cheaper than building a second tree.
    pub excluded: &'a [u32],
}

impl Among<'_> {
    /// The source of each query, from `first` on.
    #[inline]
    pub fn sources_from(&self, first: usize) -> impl Iterator<Item = usize> {
        let source = |&item: &u32| {
            if self.query_tag.is_some() { item } else { self.tree.packets.sources[item as usize] }
        };
        self.queries.sources[first..].iter().map(move |item| source(item) as usize)
    }
}

impl Subset {
    /// Builds a tree of the points for which `tag` returns `Some`.
    pub fn tree_of(
        &mut self,
        all: &Tree,
        sorter: &mut Sorter,
        tag: impl Fn(usize) -> Option<u64>,
    ) -> &Tree {
        let (tree, picks) = (&mut self.tree, pick(sorter, &all.packets, tag));
        pack(picks, all, &mut tree.packets, Some(&all.packets.sources));
        (tree.shape, tree.is_3d) = (all.shape, all.is_3d);
        (tree.space, tree.simd) = (all.space, all.simd);
        tree.build();
        tree
    }

    /// As [`Self::tree_of`], and also packs as queries the points for which `asks` returns a tag.
    /// The queries' sources are ordinals of `all`.
    pub fn between(
        &mut self,
        all: &Tree,
        sorter: &mut Sorter,
        tag: impl Fn(usize) -> Option<u64>,
        asks: impl Fn(usize) -> Option<u64>,
    ) -> (&Tree, &Packets) {
        self.tree_of(all, sorter, tag);
        pack(pick(sorter, &all.packets, asks), all, &mut self.queries, None);
        (&self.tree, &self.queries)
    }

    /// Prepares a scan of a set of points against itself. `locations` are by source. For the index
    /// of a profile, `tags` returns `None` if its points are not members, or else their tag and that
    /// of their queries. `asks` is whether a member makes one.
    pub fn among<'a>(
        &'a mut self,
        all: &'a Tree,
        locations: &[Location],
        sorter: &mut Sorter,
        tags: impl Fn(u32) -> Option<[u64; 2]>,
        asks: impl Fn(&Location) -> bool,
    ) -> Among<'a> {
        let (mut first, mut is_one, mut askers, mut members) = (None, [true; 2], 0, 0);
        self.excluded.clear();
        let mut start = 0;
        for run in locations.chunk_by(|a, b| a.profile() == b.profile()) {
            if let Some(own) = tags(run[0].profile()) {
                let first = first.get_or_insert(own);
                is_one = [is_one[0] & (own[0] == first[0]), is_one[1] & (own[1] == first[1])];
                askers += run.iter().filter(|location| asks(location)).count();
                members += run.len();
            } else {
                let room = MOST_EXCLUDED + 1 - self.excluded.len();
                self.excluded.extend((start..).take(run.len().min(room)));
            }
            start += run.len() as u32;
        }
        let (one_tag, one_query) = (is_one[0], is_one[1] && askers == members);
        let by_source = core::mem::take(&mut self.excluded);
        let tagged = !one_tag || by_source.len() > MOST_EXCLUDED;
        let tree = if tagged {
            self.tree_of(all, sorter, |source| Some(tags(locations[source].profile())?[0]));
            &self.tree
        } else {
            self.excluded
                .extend(by_source.iter().filter_map(|&source| all.packets.ordinal_of(source)));
            self.excluded.sort_unstable();
            all
        };
        let query_tag = first.filter(|_| one_query && one_tag).map(|tags| tags[1]);
        let queries = if query_tag.is_some() {
            &tree.packets
        } else {
            let picks = pick(sorter, &tree.packets, |source| {
                Some(
                    tags(Some(&locations[source]).filter(|location| asks(location))?.profile())?[1],
                )
            });
            pack(picks, tree, &mut self.queries, None);
            &self.queries
        };
        Among { tree, tagged, queries, query_tag, askers, excluded: &self.excluded }
    }
}

/// The `[tag, ordinal]` of each tagged point, sorted.
fn pick<'a>(
    sorter: &'a mut Sorter,
    from: &Packets,
    tag: impl Fn(usize) -> Option<u64>,
) -> &'a [[u64; 2]] {
    let picks = (0..)
        .zip(&from.sources)
        .filter_map(|(ordinal, &source)| Some([tag(source as usize)?, ordinal]));
    sorter.sort_pairs(from.len(), picks)
}

/// Packs the picked points with zero extent. Each one's source is `sources[ordinal]`, or without
/// `sources` the ordinal itself.
fn pack(picks: &[[u64; 2]], from: &Tree, to: &mut Packets, sources: Option<&[u32]>) {
    to.fill(picks.len(), move |index| {
        let ordinal = picks[index][1] as usize;
        (
            from.packets.positions.at(ordinal),
            0.0,
            sources.map_or(ordinal as u32, |sources| sources[ordinal]),
        )
    });
    let mut start = 0;
    for run in picks.chunk_by(|a, b| a[0] == b[0]) {
        to.cut(from.simd, start..start + run.len(), run[0][0], from.shape);
        start += run.len();
    }
}
