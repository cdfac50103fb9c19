//! Answers from one run's timings: the fastest path for each upload, and cliffs between neighbours.

use std::collections::{BTreeMap, HashSet};

use crate::matrix::{Axis, id};
use crate::names::Named;
use crate::record::{Phase, TimingRow};
use crate::spec::{Api, Format};

/// The axes that say how texels get there, as against what is uploaded. An engine is free to choose them.
pub const PATH_AXES: [&str; 5] = ["strategy", "source", "entry", "call", "storage"];

/// A file's texels are the same whether they go up as whole levels or in tiles.
fn is_path(timing: &str, axis: &str) -> bool {
    PATH_AXES.contains(&axis) || axis == "around" && is_file(timing)
}

pub fn is_file(timing: &str) -> bool {
    !is_default(timing, "file")
}

/// Neighbours whose costs differ by this factor are a cliff.
pub const CLIFF: f64 = 2.0;

/// The axes and values that a timing's id spells and for which `keep` holds, joined by spaces. Its suite and phase are
/// left out, and so is what goes without saying: a 2D target, the format's own layout and type, and that a file goes up
/// level by level. Levels that the upload does not touch hardly matter to its time, so `mips` goes too.
pub fn describe(timing: &str, keep: impl Fn(&str) -> bool) -> String {
    let native = || Format::named(id::value(timing, "format")?)?.native(Api::named(id::value(timing, "api")?)?);
    let says_something = |pair: &(&str, &str)| match *pair {
        ("suite" | "phase" | "mips", _) | ("target", "2d") => false,
        ("around", "levels") => !is_file(timing),
        ("layout", layout) => native().is_none_or(|native| native.layout.name() != layout),
        ("type", ty) => native().is_none_or(|native| native.ty.name() != ty),
        _ => true,
    };
    let kept = id::values(timing).filter(|pair| keep(pair.0)).filter(says_something);
    kept.map(|(axis, value)| format!("{axis}={value}")).collect::<Vec<_>>().join(" ")
}

/// How a timing's texels get there, in words.
pub fn path(timing: &str) -> String {
    let carrier = if is_default(timing, "strategy") { "source" } else { "strategy" };
    let rest = describe(timing, |axis| axis != carrier && is_path(timing, axis));
    format!("{} {rest}", id::value(timing, carrier).unwrap_or_default()).trim().to_owned()
}

/// Orders paths by the work that they ask of an engine: the fewest special choices, then the order of the axes' values.
pub fn effort(timing: &str) -> impl Ord + use<> {
    let place = |axis: Axis| axis.values().iter().position(|value| id::value(timing, axis.name()) == Some(value));
    (place(Axis::Strategy), path(timing).split(' ').count(), place(Axis::Source), path(timing))
}

fn is_default(timing: &str, axis: &str) -> bool {
    id::value(timing, axis) == Axis::named(axis).map(Axis::default_text)
}

/// The timings of one phase by what `key` says of their ids. Of those that only their suite tells apart, the first.
pub fn grouped<K: Ord>(timings: &[TimingRow], phase: Phase, key: impl Fn(&str) -> K) -> BTreeMap<K, Vec<&TimingRow>> {
    let (mut groups, mut seen) = (BTreeMap::<_, Vec<_>>::new(), HashSet::new());
    for timing in timings.iter().filter(|timing| timing.phase() == Some(phase)) {
        if seen.insert(describe(&timing.id, |_| true)) {
            groups.entry(key(&timing.id)).or_default().push(timing);
        }
    }
    groups
}

/// The paths by which one upload was timed. Only verified uploads have timings.
#[derive(Clone, Debug)]
pub struct Ranking<'a> {
    /// What is uploaded, such as `api=gl format=rgba8 size=256x256`.
    pub upload: String,
    /// The one to take, then the others from the fastest on. `path` names each.
    pub paths: Vec<&'a TimingRow>,
    /// How many others are tied with the first.
    pub ties: usize,
}

impl<'a> Ranking<'a> {
    /// Paths whose intervals overlap with that of the fastest are tied. Their order is chance, so the simplest wins.
    pub fn new(upload: String, mut paths: Vec<&'a TimingRow>) -> Self {
        paths.sort_by(|a, b| a.median_ns.total_cmp(&b.median_ns));
        let tied = Vec::from_iter((0..paths.len()).filter(|&at| paths[at].low_ns <= paths[0].high_ns));
        let simplest = tied.iter().copied().min_by_key(|&at| effort(&paths[at].id)).unwrap_or(0);
        paths[..=simplest].rotate_right(1);
        Self { upload, paths, ties: tied.len().saturating_sub(1) }
    }
}

/// A ranking for each format and size, and for each other upload that was timed by several paths.
pub fn fastest<'a>(timings: &'a [TimingRow], phase: Phase) -> Vec<Ranking<'a>> {
    const PLAIN: [&str; 6] = ["api", "format", "layout", "type", "size", "file"];
    let upload = |id: &str| describe(id, |axis| !is_path(id, axis));
    let key = |id: &str| {
        let size = id::value(id, "size").and_then(magnitude);
        (describe(id, |axis| axis != "size" && !is_path(id, axis)), size, upload(id))
    };
    let rank = |((_, _, upload), paths): ((_, _, String), Vec<&'a TimingRow>)| {
        let plain = upload == describe(&paths[0].id, |axis| PLAIN.contains(&axis));
        (plain || paths.len() > 1).then(|| Ranking::new(upload, paths))
    };
    grouped(timings, phase, key).into_iter().filter_map(rank).collect()
}

/// Two timings that differ in one axis.
#[derive(Clone, Debug)]
pub struct Cliff<'a> {
    pub axis: &'a str,
    pub fast: &'a TimingRow,
    pub slow: &'a TimingRow,
    /// The lesser of the ratios of their times and of their times per byte: more bytes alone are no cliff, and nor is
    /// a call's fixed cost.
    pub ratio: f64,
}

impl<'a> Cliff<'a> {
    fn between(axis: &'a str, a: &'a TimingRow, b: &'a TimingRow) -> Option<Self> {
        let (fast, slow) = if a.median_ns < b.median_ns { (a, b) } else { (b, a) };
        let discount = (fast.bytes as f64 / slow.bytes as f64).min(1.0);
        let ratio = discount * slow.median_ns / fast.median_ns;
        (ratio >= CLIFF && discount * slow.low_ns > fast.high_ns).then_some(Self { axis, fast, slow, ratio })
    }
}

impl std::fmt::Display for Cliff<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { axis, ratio, .. } = *self;
        let [slow, fast] = [self.slow, self.fast].map(|timing| id::value(&timing.id, axis).unwrap_or("default"));
        let per = if self.slow.bytes > self.fast.bytes { " per byte" } else { "" };
        let (rest, phase) = (describe(&self.slow.id, |other| other != axis), id::value(&self.slow.id, "phase"));
        write!(f, "{axis}={slow} costs {ratio:.1}x {axis}={fast}{per} ({rest}, {})", phase.unwrap_or_default())
    }
}

/// The steepest first. A slow case is given once for an axis, in the phase where it is steepest.
pub fn cliffs(timings: &[TimingRow]) -> Vec<Cliff<'_>> {
    let spelled = timings.iter().flat_map(|timing| id::values(&timing.id)).map(|(axis, _)| axis);
    let axes: std::collections::BTreeSet<_> =
        spelled.filter(|&axis| !["suite", "phase", "file"].contains(&axis)).collect();
    let mut cliffs = Vec::new();
    for (axis, &phase) in axes.into_iter().flat_map(|axis| Phase::ALL.iter().map(move |phase| (axis, phase))) {
        for row in grouped(timings, phase, |id| describe(id, |other| other != axis)).into_values() {
            cliffs.extend(neighbours(axis, row).into_iter().filter_map(|(a, b)| Cliff::between(axis, a, b)));
        }
    }
    cliffs.sort_by(|a, b| b.ratio.total_cmp(&a.ratio));
    let mut seen = HashSet::new();
    cliffs.retain(|cliff| seen.insert((cliff.axis, describe(&cliff.slow.id, |_| true))));
    cliffs
}

/// Numbers neighbour the next number. Names have no order, so each neighbours the axis's default, or else the
/// value of middling speed.
fn neighbours<'a>(axis: &str, mut row: Vec<&'a TimingRow>) -> Vec<(&'a TimingRow, &'a TimingRow)> {
    let number = |timing: &&TimingRow| id::value(&timing.id, axis).and_then(magnitude);
    if row.iter().all(|timing| number(timing).is_some()) {
        row.sort_by_key(number);
        return row.windows(2).map(|pair| (pair[0], pair[1])).collect();
    }
    row.sort_by(|a, b| a.gb_per_s().total_cmp(&b.gb_per_s()));
    let default = row.iter().find(|timing| is_default(&timing.id, axis));
    let base = *default.unwrap_or(&row[row.len() / 2]);
    row.into_iter().map(|timing| (base, timing)).collect()
}

/// What orders values such as `8`, `64x64` and `0x3`: the product of their parts, then the parts.
pub fn magnitude(value: &str) -> Option<(u64, Vec<u64>)> {
    let parts: Vec<u64> = value.split('x').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    Some((parts.iter().fold(1, |product, &part| part.saturating_mul(product)), parts))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::simulated::timing;

    fn call(axes: &str, ns: f64, bytes: u64) -> TimingRow {
        TimingRow { bytes, ..timing(&format!("s/api=gl/{axes}/phase=call"), ns) }
    }

    #[test]
    fn paths_are_ranked_within_a_format_and_size_and_the_simplest_wins_a_tie() {
        let timings = [
            call("format=r8/size=128x128", 500.0, 1),
            call("format=r8/size=32x32", 100.0, 1),
            call("format=r8/size=32x32/strategy=ring", 50.0, 1),
            call("format=r8/size=32x32/strategy=orphan", 51.0, 1),
            call("format=r8/size=32x32/alignment=2", 1.0, 1),
        ];
        let rankings = fastest(&timings, Phase::Call);
        let uploads: Vec<_> = rankings.iter().map(|ranking| ranking.upload.as_str()).collect();
        assert_eq!(uploads, ["api=gl format=r8 size=32x32", "api=gl format=r8 size=128x128"]);
        let paths = Vec::from_iter(rankings[0].paths.iter().map(|timing| path(&timing.id)));
        assert_eq!((paths, rankings[0].ties), (["orphan", "ring", "client"].map(String::from).to_vec(), 1));
        assert!(fastest(&timings, Phase::Usable).is_empty());
    }

    #[test]
    fn a_cliff_lies_between_neighbouring_numbers() {
        let timings =
            [(8, 100.0), (1, 400.0), (2, 150.0)].map(|(to, ns)| call(&format!("format=r8/alignment={to}"), ns, 9));
        let found: Vec<_> = cliffs(&timings).iter().map(Cliff::to_string).collect();
        assert_eq!(found, ["alignment=1 costs 2.7x alignment=2 (api=gl format=r8, call)"]);
    }

    #[test]
    fn neither_more_bytes_nor_fixed_cost_is_a_cliff() {
        let sizes = [(4, 100.0), (32, 110.0), (64, 440.0), (128, 5280.0)];
        let timings = sizes.map(|(side, ns)| call(&format!("format=r8/size={side}x{side}"), ns, side * side));
        let found: Vec<_> = cliffs(&timings).iter().map(Cliff::to_string).collect();
        assert_eq!(found, ["size=128x128 costs 3.0x size=64x64 per byte (api=gl format=r8, call)"]);
    }

    #[test]
    fn names_are_held_against_the_default_unless_intervals_overlap() {
        let mut timings = [("", 100.0), ("/strategy=ring", 190.0), ("/strategy=shared", 300.0)]
            .map(|(path, ns)| call(&format!("format=r8{path}"), ns, 9));
        assert_eq!(cliffs(&timings).iter().map(|cliff| cliff.ratio).collect::<Vec<_>>(), [3.0]);
        timings[2].low_ns = 90.0;
        assert!(cliffs(&timings).is_empty());
    }
}
