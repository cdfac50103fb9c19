//! Tells two builds of a driver apart when they say the same of themselves.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

/// A digest of the names, sizes and dates of the libraries in this process. `None` where there is no `/proc`.
pub(super) fn digest() -> Option<String> {
    let maps = fs::read_to_string("/proc/self/maps").ok()?;
    let paths = maps.lines().filter_map(|line| Some(&line[line.find('/')?..])).filter(|path| path.contains(".so"));
    let describe = |path: &str| {
        let file = fs::metadata(path).ok()?;
        let seconds = file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs();
        Some(format!("{} {} {seconds}\n", Path::new(path).file_name()?.display(), file.len()))
    };
    let files: BTreeSet<String> = BTreeSet::from_iter(paths).into_iter().filter_map(describe).collect();
    Some(format!("{:08x}", crate::random::hash(&String::from_iter(files)) >> 32))
}
