//! Case ids taken apart into one column of small numbers for each axis.

use std::collections::HashMap;

use super::Terms;
use crate::matrix::{Axis, id};
use crate::names::Named;

/// Ids of other releases may name other axes; past this many, further ones are ignored to bound memory.
const MAX_AXES: usize = 64;

pub(super) struct Column {
    pub axis: String,
    /// The text of each code. Code 0 is the axis's default, which ids leave out.
    pub values: Vec<String>,
    pub codes: Vec<u16>,
    /// Whether it is a fact that follows from the axes.
    pub derived: bool,
    lookup: HashMap<String, u16>,
    last: u16,
    overflowed: bool,
}

impl Column {
    fn new(axis: &str) -> Self {
        let default = Axis::named(axis).map_or("", Axis::default_text).to_owned();
        let lookup = HashMap::from([(default.clone(), 0)]);
        Self {
            axis: axis.to_owned(),
            values: vec![default],
            codes: Vec::new(),
            derived: false,
            lookup,
            last: 0,
            overflowed: false,
        }
    }

    pub fn derived(name: &str) -> Self {
        Self { derived: true, ..Self::new(name) }
    }

    /// Rows come in rising order. Those that are passed over get the default.
    pub fn set(&mut self, row: usize, value: &str) {
        if self.values[usize::from(self.last)] != value {
            self.last = self.lookup.get(value).copied().unwrap_or_else(|| self.intern(value));
        }
        self.codes.resize(row, 0);
        self.codes.push(self.last);
    }

    fn intern(&mut self, value: &str) -> u16 {
        let Ok(code) = u16::try_from(self.values.len()) else {
            self.overflowed = true;
            return 0;
        };
        self.values.push(value.to_owned());
        self.lookup.insert(value.to_owned(), code);
        code
    }
}

#[derive(Default)]
pub(super) struct Table {
    columns: Vec<Column>,
    rows: usize,
}

impl Table {
    pub fn push(&mut self, id: &str) {
        // The suite is how cases are filed, and nothing that a driver sees.
        for (axis, value) in id::values(id).skip(1) {
            match self.columns.iter().position(|column| column.axis == axis) {
                Some(index) => self.columns[index].set(self.rows, value),
                None if self.columns.len() < MAX_AXES => {
                    let mut column = Column::new(axis);
                    column.set(self.rows, value);
                    self.columns.push(column);
                }
                None => {}
            }
        }
        self.rows += 1;
    }

    /// The columns that can tell cases apart, each with a code for every row, in the order of the axes.
    pub fn finish(self, terms: Terms) -> Vec<Column> {
        let Self { mut columns, rows } = self;
        let rank = |axis: &str| Axis::named(axis).map_or(usize::MAX, |axis| axis as usize);
        columns.sort_by_cached_key(|column| (rank(&column.axis), column.axis.clone()));
        columns.retain(|column| !column.overflowed);
        columns.iter_mut().for_each(|column| column.codes.resize(rows, 0));
        if terms == Terms::Any {
            columns.extend(super::facts::derive(&columns, rows));
            // A file's size may be its own, and would then be named where its format is to blame.
            if columns.iter().any(|column| column.axis == Axis::File.name()) {
                columns.retain(|column| column.axis != Axis::Size.name());
            }
        }
        columns.retain_mut(|column| {
            column.codes.resize(rows, 0);
            !column.overflowed && column.codes.iter().any(|&code| code != column.codes[0])
        });
        columns
    }
}
