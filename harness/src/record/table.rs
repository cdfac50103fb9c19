//! CSV files of typed rows: their cells, and the writer, which keeps a row on one line.

use std::fmt::{Display, Write as _};
use std::fs::File;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::Error;

/// A cell that starts with one of these gets a leading apostrophe, so that a spreadsheet shows it as text.
/// The apostrophe is among them so that reading can always take one off.
const GUARDED: [char; 5] = ['=', '+', '-', '@', '\''];

/// One line of one of the run folder's CSV files.
pub trait Row: Sized + Send + 'static {
    const FILE: &'static str;

    /// The header.
    fn columns() -> Vec<&'static str>;

    /// Adds a cell for each column.
    fn write(&self, cells: &mut Cells);

    /// The error is a sentence; the file and line are added to it.
    fn read(fields: &Fields) -> Result<Self, String>;
}

/// The row being written.
#[derive(Default)]
pub struct Cells {
    record: csv::ByteRecord,
    scratch: String,
}

impl Cells {
    /// Control characters become spaces, which keeps a row on one line.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let guarded = text.trim_start_matches(|c: char| c <= ' ').starts_with(GUARDED);
        if !guarded && !text.bytes().any(|byte| byte.is_ascii_control()) {
            self.record.push_field(text.as_bytes());
            return self;
        }
        let flat = text.replace(|c: char| c.is_ascii_control(), " ");
        self.plain(format_args!("{}{flat}", if guarded { "'" } else { "" }))
    }

    pub fn integer(&mut self, value: u64) -> &mut Self {
        self.plain(value)
    }

    /// `None`, like a value that is not finite, is an empty cell.
    pub fn real(&mut self, value: impl Into<Option<f64>>, decimals: usize) -> &mut Self {
        match value.into().filter(|value| value.is_finite()) {
            Some(value) => self.plain(format_args!("{value:.decimals$}")),
            None => self.plain(""),
        }
    }

    fn plain(&mut self, value: impl Display) -> &mut Self {
        self.scratch.clear();
        write!(self.scratch, "{value}").expect("writing to a String cannot fail");
        self.record.push_field(self.scratch.as_bytes());
        self
    }
}

/// The row being read. Cells are found by column name, so the order of columns does not matter.
#[derive(Default)]
pub struct Fields {
    pub(super) header: Vec<String>,
    pub(super) record: csv::StringRecord,
}

impl Fields {
    pub fn text(&self, column: &str) -> Result<&str, String> {
        let index = self.header.iter().position(|name| name == column);
        let cell = index.and_then(|index| self.record.get(index)).ok_or_else(|| missing_column(column))?;
        Ok(cell.strip_prefix('\'').unwrap_or(cell.trim_start()))
    }

    pub fn id(&self, column: &str) -> Result<String, String> {
        match self.text(column)?.trim() {
            id if id.contains('=') && !id.contains(' ') => Ok(id.to_owned()),
            other => Err(format!("`{other}` in column `{column}` is not a case id")),
        }
    }

    /// An integer or a keyword.
    pub fn parse<T: FromStr<Err: Display>>(&self, column: &str) -> Result<T, String> {
        let text = self.text(column)?.trim();
        text.parse().map_err(|error| format!("`{text}` in column `{column}`: {error}"))
    }

    pub fn real(&self, column: &str) -> Result<f64, String> {
        self.optional_real(column)?.ok_or_else(|| format!("column `{column}` is empty"))
    }

    /// Exponents are refused: they are never written, and a spreadsheet that introduces one also drops digits.
    pub fn optional_real(&self, column: &str) -> Result<Option<f64>, String> {
        let text = self.text(column)?.trim();
        if text.is_empty() {
            return Ok(None);
        }
        let plain = text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-'));
        let value = text.parse().ok().filter(|value: &f64| plain && value.is_finite());
        value.map(Some).ok_or_else(|| {
            format!("`{text}` in column `{column}` is not a plain decimal number; was the file saved by a spreadsheet?")
        })
    }
}

pub(super) fn missing_column(column: &str) -> String {
    format!("there is no column `{column}`: the first line must be texgauge's header, with commas between the names")
}

/// A CSV file open for writing.
pub struct Table<R> {
    path: PathBuf,
    csv: csv::Writer<File>,
    cells: Cells,
    rows: u64,
    kind: PhantomData<R>,
}

impl<R: Row> Table<R> {
    pub(super) fn create(path: PathBuf) -> Result<Self, Error> {
        let file = File::create(&path).map_err(Error::writing(&path))?;
        let csv = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(file);
        let mut table = Self { path, csv, cells: Cells::default(), rows: 0, kind: PhantomData };
        table.csv.write_record(R::columns()).map_err(|error| Error::writing(&table.path)(error.into()))?;
        table.flush()?;
        Ok(table)
    }

    pub fn write(&mut self, row: &R) -> Result<(), Error> {
        self.cells.record.clear();
        row.write(&mut self.cells);
        self.rows += 1;
        self.csv.write_byte_record(&self.cells.record).map_err(|error| Error::writing(&self.path)(error.into()))
    }

    /// After this the rows so far survive the death of the process.
    pub fn flush(&mut self) -> Result<(), Error> {
        self.csv.flush().map_err(Error::writing(&self.path))
    }

    /// Flushes, and gives the number of rows.
    pub(super) fn close(mut self) -> Result<u64, Error> {
        self.flush().map(|()| self.rows)
    }

    /// Fills a file beside `dir`'s table and then moves it into place, so that a kill leaves the old one whole.
    pub(super) fn replace(dir: &Path, rows: impl IntoIterator<Item = Result<R, Error>>) -> Result<Self, Error> {
        let path = dir.join(R::FILE);
        let mut table = Self::create(path.with_extension("part"))?;
        let filled = rows.into_iter().try_for_each(|row| table.write(&row?)).and_then(|()| table.flush());
        let moved = filled.and_then(|()| std::fs::rename(&table.path, &path).map_err(Error::writing(&path)));
        if moved.is_err() {
            let _ = std::fs::remove_file(&table.path);
        }
        moved.map(|()| Self { path, ..table })
    }
}

/// Writes a table that is derived from others, such as `causes.csv` or `changes.csv`, into any folder.
pub fn write_table<R: Row>(dir: &Path, rows: impl IntoIterator<Item = R>) -> Result<(), Error> {
    Table::replace(dir, rows.into_iter().map(Ok)).map(drop)
}
