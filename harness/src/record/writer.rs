//! Writes a run folder so that it can be read whenever the process dies.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use chrono::Utc;
use serde::Serialize;

use super::{CheckRow, EVIDENCE, Error, MANIFEST, Manifest, Row, Run, SampleRow, Table, TimingRow};

const LOCK: &str = ".lock";

/// A run being written. Change `run.manifest`, then `save`.
pub struct Writer {
    pub run: Run,
    /// The system releases it however the process ends.
    _lock: File,
}

impl Writer {
    /// Starts a run in `dir`, which must not hold one.
    pub fn create(dir: &Path, manifest: Manifest) -> Result<Self, Error> {
        fs::create_dir_all(dir).map_err(Error::writing(dir))?;
        let lock = lock(dir)?;
        // Rows without their run.json would be taken for this run's own.
        if [MANIFEST, CheckRow::FILE, TimingRow::FILE, SampleRow::FILE].iter().any(|file| dir.join(file).exists()) {
            return Err(Error::Exists(dir.to_owned()));
        }
        let writer = Self { run: Run { dir: dir.to_owned(), manifest }, _lock: lock };
        writer.save()?;
        Ok(writer)
    }

    /// Takes up a run that was begun earlier.
    pub fn reopen(dir: &Path) -> Result<Self, Error> {
        let lock = lock(dir)?;
        Ok(Self { run: Run::open(dir)?, _lock: lock })
    }

    pub fn save(&self) -> Result<(), Error> {
        write_file(&self.run.dir.join(MANIFEST), json(serde_json::to_string_pretty(&self.run.manifest)))
    }

    /// Starts a table, empty.
    pub fn table<R: Row>(&mut self) -> Result<Table<R>, Error> {
        self.begin([])
    }

    /// Continues a table, with those of its whole rows that `keep` accepts.
    pub fn continue_table<R: Row>(&mut self, mut keep: impl FnMut(&R) -> bool) -> Result<Table<R>, Error> {
        let rows = self.run.rows()?;
        self.begin(rows.filter(|row| row.as_ref().map_or(true, &mut keep)))
    }

    fn begin<R: Row>(&mut self, rows: impl IntoIterator<Item = Result<R, Error>>) -> Result<Table<R>, Error> {
        if self.run.manifest.rows.remove(R::FILE).is_some() {
            self.save()?;
        }
        Table::replace(&self.run.dir, rows)
    }

    /// Ends a table and records its length.
    pub fn close<R: Row>(&mut self, table: Table<R>) -> Result<(), Error> {
        self.run.manifest.rows.insert(R::FILE.to_owned(), table.close()?);
        self.save()
    }

    pub fn evidence(&self, id: &str, evidence: &impl Serialize) -> Result<(), Error> {
        let folder = self.run.dir.join(EVIDENCE);
        fs::create_dir_all(&folder).map_err(Error::writing(&folder))?;
        write_file(&super::evidence_path(&self.run.dir, id), json(serde_json::to_string(evidence)))
    }
}

fn json(text: serde_json::Result<String>) -> String {
    text.expect("records have text keys only") + "\n"
}

fn lock(dir: &Path) -> Result<File, Error> {
    let path = dir.join(LOCK);
    let file = File::create(&path).map_err(Error::writing(&path))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Error::Busy(dir.to_owned())),
        // Some network file systems have no locks, which is no reason to refuse them.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

/// Writes a file whole or not at all.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    let part = path.with_added_extension("part");
    fs::write(&part, contents).and_then(|()| fs::rename(&part, path)).map_err(|error| {
        let _ = fs::remove_file(&part);
        Error::writing(path)(error)
    })
}

/// Makes `<parent>/<UTC time>-<label>`, with a number after it if that is taken.
pub fn new_folder(parent: &Path, label: &str) -> Result<PathBuf, Error> {
    let name = format!("{}-{:.40}", Utc::now().format("%Y%m%dT%H%M%SZ"), crate::words::slug(label));
    fs::create_dir_all(parent).map_err(Error::writing(parent))?;
    let (mut dir, mut number) = (parent.join(&name), 1);
    loop {
        match fs::create_dir(&dir) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            made => return made.map_err(Error::writing(&dir)).map(|()| dir.clone()),
        }
        dir = parent.join(format!("{name}-{number}"));
    }
}
