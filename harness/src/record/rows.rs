//! Reads a CSV file's typed rows, strictly.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use super::table::missing_column;
use super::{Error, Fields, Row};
use crate::ahead;

/// The rows of a file. A thread parses them a few chunks ahead. Nothing follows an error.
pub struct Rows<R> {
    rows: ahead::Items<Result<R, Error>>,
    parser: Option<JoinHandle<()>>,
}

impl<R: Row> Rows<R> {
    pub(super) fn open(dir: &Path, expected: Option<u64>) -> Result<Self, Error> {
        let (parse, rows) = ahead::split(Parser::open(dir, expected)?);
        let parser = thread::Builder::new().spawn(parse).map_err(Error::reading(&dir.join(R::FILE)))?;
        Ok(Self { rows, parser: Some(parser) })
    }
}

impl<R> Iterator for Rows<R> {
    type Item = Result<R, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let row = self.rows.next();
        // A parser that panicked must not pass for the end of the file.
        if let Some(Err(panic)) = self.parser.take_if(|_| row.is_none()).map(JoinHandle::join) {
            std::panic::resume_unwind(panic);
        }
        row
    }
}

struct Parser<R> {
    path: PathBuf,
    csv: Option<csv::Reader<io::Take<File>>>,
    fields: Fields,
    expected: Option<u64>,
    seen: u64,
    kind: PhantomData<R>,
}

impl<R: Row> Parser<R> {
    /// `expected` is the count that the writer recorded. Without one the writer may have died, so a missing file
    /// has no rows and an unfinished last line is left out.
    fn open(dir: &Path, expected: Option<u64>) -> Result<Self, Error> {
        let path = dir.join(R::FILE);
        let mut rows = Self { path, csv: None, fields: Fields::default(), expected, seen: 0, kind: PhantomData };
        let path = &rows.path;
        let mut file = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && expected.is_none() => return Ok(rows),
            file => file.map_err(Error::reading(path))?,
        };
        let (whole_lines, length) = lengths(&mut file).map_err(Error::reading(path))?;
        if expected.is_some() && (whole_lines < length || length == 0) {
            return Err(Error::damaged(path, None, "the last line has no line end: the file was cut short"));
        }
        let mut csv =
            csv::ReaderBuilder::new().flexible(true).buffer_capacity(1 << 16).from_reader(file.take(whole_lines));
        let header = csv.headers().map_err(|error| Error::damaged(path, Some(1), error))?;
        rows.fields.header = header.iter().map(|name| name.trim().to_ascii_lowercase()).collect();
        let key = R::columns()[0];
        if whole_lines > 0 && !rows.fields.header.iter().any(|name| name == key) {
            return Err(Error::damaged(path, Some(1), missing_column(key)));
        }
        rows.csv = Some(csv);
        Ok(rows)
    }

    fn advance(&mut self) -> Result<Option<R>, Error> {
        let Some(csv) = &mut self.csv else { return Ok(None) };
        let Fields { header, record } = &mut self.fields;
        while csv.read_record(record).map_err(|error| Error::damaged(&self.path, None, error))? {
            if record.iter().all(|cell| cell.trim().is_empty()) {
                continue;
            }
            let line = record.position().map(csv::Position::line);
            if record.len() != header.len() {
                let problem = format!("{} cells, where the header has {}", record.len(), header.len());
                return Err(Error::damaged(&self.path, line, problem));
            }
            self.seen += 1;
            return R::read(&self.fields).map(Some).map_err(|problem| Error::damaged(&self.path, line, problem));
        }
        match self.expected {
            Some(expected) if expected != self.seen => {
                let problem = format!("{} rows, where the run wrote {expected}: the file was cut or edited", self.seen);
                Err(Error::damaged(&self.path, None, problem))
            }
            _ => Ok(None),
        }
    }
}

impl<R: Row> Iterator for Parser<R> {
    type Item = Result<R, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.advance().transpose();
        if !matches!(next, Some(Ok(_))) {
            self.csv = None;
        }
        next
    }
}

/// The length up to the last line end, and the whole length. Leaves the file at its start.
fn lengths(file: &mut File) -> io::Result<(u64, u64)> {
    const LONGEST_LINE: u64 = 1 << 16;
    let length = file.metadata()?.len();
    let start = file.seek(SeekFrom::Start(length.saturating_sub(LONGEST_LINE)))?;
    let mut tail = Vec::new();
    file.take(LONGEST_LINE).read_to_end(&mut tail)?;
    file.rewind()?;
    let end = tail.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')).map_or(0, |at| at as u64 + 1);
    Ok((start + end, length))
}

#[cfg(test)]
#[test]
#[should_panic = "a bug"]
fn a_panic_in_the_parser_reaches_the_reader() {
    struct Buggy;
    impl Row for Buggy {
        const FILE: &'static str = "buggy.csv";
        fn columns() -> Vec<&'static str> {
            vec!["id"]
        }
        fn write(&self, _: &mut super::Cells) {}
        fn read(_: &Fields) -> Result<Self, String> {
            panic!("a bug")
        }
    }
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join(Buggy::FILE), "id\nx\n").unwrap();
    Rows::<Buggy>::open(dir.path(), None).unwrap().for_each(drop);
}
