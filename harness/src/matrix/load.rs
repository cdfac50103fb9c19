//! Reads case files into suites. Every mistake gets its file and line.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::axes::Setting;
use super::enumerate::Lists;
use super::*;
use crate::names;
use crate::toml_file::{self, File, Node, Word};

const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/cases.rs"));
const EMBEDDED_GROUPS: &str = "groups.toml";
/// Of all suites, before the combinations that are no case drop out.
const MOST_COMBINATIONS: u128 = 30_000_000;
const MOST_VALUES: usize = 4096;
const TABLE: &str = "[suite.my-name]";
const SUITE_KEYS: [&str; 7] = ["about", "purpose", "only_full", "sample", "draws", "full", "exclude"];

type Groups<'a> = BTreeMap<String, Vec<Word<'a>>>;

/// Adds the values that a word stands for: itself, a wildcard's matches or a group's members.
fn expand(axis: Axis, word: &Word, groups: &Groups, depth: usize, values: &mut Vec<Setting>) -> Result<(), Error> {
    let text = names::tidy(&word.text);
    if let Some(name) = text.strip_prefix('@') {
        let unknown = || word.error(format!("group {}", names::unknown(name, groups.keys().map(String::as_str))));
        let members = groups.get(name).ok_or_else(unknown)?;
        if depth > 8 {
            return Err(word.error(format!("group `{name}` contains itself")));
        }
        return members.iter().try_for_each(|member| expand(axis, member, groups, depth + 1, values));
    }
    let before = values.len();
    if text.contains('*') {
        values.extend(axis.settings().into_iter().filter(|value| names::wildcard(&text, &value.to_string())));
    } else {
        values.push(axis.read(&word.text).map_err(|cause| word.error(format!("{axis}: {cause}")))?);
    }
    match values.len() {
        length if length == before => Err(word.error(format!("{axis}: `{text}` matches no value"))),
        MOST_VALUES.. => Err(word.error(format!("{axis}: an axis may have fewer than {MOST_VALUES} values"))),
        _ => Ok(()),
    }
}

fn axis_list(key: &Word, node: Node, others: &[&str], groups: &Groups) -> Result<(Axis, Vec<Setting>), Error> {
    let keys = Axis::ALL[1..].iter().map(|axis| axis.name()).chain(others.iter().copied());
    let axis = key.text.parse().ok().filter(|&axis| axis != Axis::Suite);
    let axis = axis.ok_or_else(|| key.error(format!("key {}", names::unknown(&key.text, keys))))?;
    let mut values = Vec::new();
    key.file.words(node)?.iter().try_for_each(|word| expand(axis, word, groups, 0, &mut values))?;
    Ok((axis, values))
}

fn axis_lists(file: &File, node: Node, groups: &Groups) -> Result<Lists, Error> {
    file.table(node, TABLE)?.iter().map(|(key, node)| axis_list(key, node, &[], groups)).collect()
}

fn suite(name: &Word, node: Node, groups: &Groups) -> Result<Suite, Error> {
    let file = name.file;
    let draws = |node| {
        let word = file.word(node)?;
        word.text
            .parse()
            .ok()
            .filter(|draws| (1..=100_000).contains(draws))
            .ok_or_else(|| word.error("draws is from 1 to 100000"))
    };
    let mut suite = Suite {
        name: SuiteName::read(&name.text).map_err(|cause| name.error(cause))?,
        purpose: Purpose::Check,
        only_full: false,
        crossed: Vec::new(),
        sampled: Vec::new(),
        draws: 1,
        full_draws: 1,
        full: Vec::new(),
        exclusions: Vec::new(),
    };
    for (key, node) in file.table(node, TABLE)? {
        match (key.text.as_str(), node.get_ref()) {
            ("about", _) => drop(file.word(node)?),
            ("purpose", _) => suite.purpose = file.word(node)?.text.parse().map_err(|cause| key.error(cause))?,
            ("only_full", value) => {
                suite.only_full = value.as_bool().ok_or_else(|| key.error("only_full is true or false"))?
            }
            ("draws", _) => suite.draws = draws(node)?,
            ("sample", _) => suite.sampled = axis_lists(file, node, groups)?,
            ("exclude", DeValue::Array(list)) => {
                suite.exclusions = list.iter().map(|node| axis_lists(file, node, groups)).collect::<Result<_, _>>()?;
            }
            ("exclude", _) => suite.exclusions = vec![axis_lists(file, node, groups)?],
            ("full", _) => {
                for (key, node) in file.table(node, TABLE)? {
                    match key.text.as_str() {
                        "draws" => suite.full_draws = draws(node)?,
                        _ => suite.full.push(axis_list(&key, node, &["draws"], groups)?),
                    }
                }
            }
            _ => suite.crossed.push(axis_list(&key, node, &SUITE_KEYS, groups)?),
        }
    }
    suite.full_draws = suite.full_draws.max(suite.draws);
    sound(&suite).map_err(|cause| name.error(format!("suite `{}` {cause}", suite.name)))?;
    Ok(suite)
}

fn sound(suite: &Suite) -> Result<(), String> {
    for (axis, _) in &suite.sampled {
        if matches!(axis, Axis::Api | Axis::Format) {
            return Err(format!("cannot sample `{axis}`: list it beside the other crossed axes"));
        }
        if suite.crossed.iter().chain(&suite.full).any(|(other, _)| other == axis) {
            return Err(format!("both crosses and samples `{axis}`"));
        }
    }
    Ok(())
}

fn combinations(suite: &Suite) -> u128 {
    let crossed = Axis::ALL.iter().filter(|axis| !suite.sampled.iter().any(|(other, _)| other == *axis));
    crossed.fold(suite.full_draws as u128, |count, &axis| count.saturating_mul(suite.values(axis, true).len() as u128))
}

/// Combinations that are no case drop out quietly, but a whole suite, API, format or target must not.
fn yields_cases(suite: &Arc<Suite>) -> Result<(), String> {
    for axis in [Axis::Api, Axis::Format, Axis::Target] {
        let values = suite.values(axis, true);
        let selection = |value: &Setting| {
            let filter = Filter { axis, patterns: vec![value.to_string()] };
            Selection { filters: vec![filter], full: true, ..Selection::default() }
        };
        let is_used = |value: &&Setting| {
            let selection = selection(value);
            suite.cases(&selection).any(|case| selection.takes(&case))
        };
        // Groups and wildcards often name more than one API has, so one value in use is enough of those.
        let unused = if values.len() > 3 {
            values.iter().find(is_used).map_or(values.first(), |_| None)
        } else {
            values.iter().find(|v| !is_used(v))
        };
        if let Some(value) = unused {
            let mut first = Case::default();
            Axis::ALL.iter().for_each(|&axis| first.put(&suite.values(axis, true)[0]));
            first.put(value);
            let cause = first.plan().err().map_or("all are excluded", |cause| cause.0);
            return Err(format!("suite `{}` has no case with {axis}={value}: {cause}", suite.name));
        }
    }
    Ok(())
}

/// `check` is run on each suite.
fn matrix(files: &[File], check: fn(&Arc<Suite>) -> Result<(), String>) -> Result<Matrix, Error> {
    let tables: Vec<DeTable> = files.iter().map(File::parse).collect::<Result<_, _>>()?;
    let (mut groups, mut declared) = (Groups::new(), Vec::new());
    for (file, table) in files.iter().zip(&tables) {
        for (key, node) in file.entries(table)? {
            match key.text.as_str() {
                "suite" => declared.extend(file.table(node, TABLE)?),
                "groups" => {
                    for (name, node) in file.table(node, TABLE)? {
                        groups.insert(name.text, file.words(node)?);
                    }
                }
                _ => return Err(key.unknown(&["suite", "groups"])),
            }
        }
    }
    let mut suites: Vec<Arc<Suite>> = Vec::new();
    let mut count = 0u128;
    for (name, node) in declared {
        let suite = Arc::new(suite(&name, node, &groups)?);
        if suites.iter().any(|other| other.name == suite.name) {
            return Err(name.error(format!("suite `{}` is declared twice", suite.name)));
        }
        count = count.saturating_add(combinations(&suite));
        if count > MOST_COMBINATIONS {
            let problem = format!("brings the matrix to {count} combinations; the limit is {MOST_COMBINATIONS}");
            return Err(name.error(format!("suite `{}` {problem}. Move some axes under `sample`", suite.name)));
        }
        check(&suite).map_err(|cause| name.error(cause))?;
        suites.push(suite);
    }
    Ok(Matrix { suites, files: Vec::new() })
}

fn embedded_files() -> impl Iterator<Item = File> {
    EMBEDDED.iter().map(|&(name, text)| File { name: name.into(), text: text.into() })
}

impl Matrix {
    /// The suites of `cases/`.
    pub fn embedded() -> Self {
        matrix(&Vec::from_iter(embedded_files()), |_| Ok(())).expect("the tests load the same files")
    }

    /// A case file, or every `.toml` file in a folder. The embedded groups can be used, or replaced.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let fail = |cause: &dyn std::fmt::Display| Error(format!("{}: {cause}", path.display()));
        let paths = toml_file::paths(path)?;
        let groups = embedded_files().filter(|file| file.name == EMBEDDED_GROUPS).map(Ok);
        let files: Vec<File> = groups.chain(paths.iter().map(|path| File::read(path))).collect::<Result<_, _>>()?;
        let matrix = matrix(&files, yields_cases)?;
        if matrix.suites.is_empty() {
            Err(fail(&"no suite is declared; start one with [suite.my-name]"))
        } else {
            Ok(matrix)
        }
    }
}
