//! `textures.csv` and `thumbnails/`: the files that `--texture` named.

use std::path::{Path, PathBuf};

use super::{Cells, Error, Fields, Row, Run, Writer, write_file};
use crate::names::{Named, named};

const THUMBNAILS: &str = "thumbnails";

named! {
    pub enum Readable {
        Yes = "yes",
        /// Sound, but in no format of ours.
        Unsupported = "unsupported",
        Broken = "broken",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextureRow {
    /// As ids spell it.
    pub file: String,
    pub readable: Readable,
    /// Why not. The later columns are then empty.
    pub problem: String,
    pub format: String,
    pub target: String,
    pub size: String,
    pub levels: u64,
    pub bytes: u64,
}

impl Row for TextureRow {
    const FILE: &'static str = "textures.csv";

    fn columns() -> Vec<&'static str> {
        vec!["file", "readable", "problem", "format", "target", "size", "levels", "bytes"]
    }

    fn write(&self, cells: &mut Cells) {
        cells.text(&self.file).text(self.readable.name()).text(&self.problem);
        cells.text(&self.format).text(&self.target).text(&self.size).integer(self.levels).integer(self.bytes);
    }

    fn read(fields: &Fields) -> Result<Self, String> {
        let text = |column| fields.text(column).map(str::to_owned);
        Ok(Self {
            file: text("file")?,
            readable: fields.parse("readable")?,
            problem: text("problem")?,
            format: text("format")?,
            target: text("target")?,
            size: text("size")?,
            levels: fields.parse("levels")?,
            bytes: fields.parse("bytes")?,
        })
    }
}

fn thumbnail_path(dir: &Path, file: &str) -> PathBuf {
    dir.join(THUMBNAILS).join(format!("{:016x}.png", crate::random::hash(file)))
}

impl Writer {
    /// Each file, with its thumbnail as PNG if it has one.
    pub fn textures(&mut self, files: impl IntoIterator<Item = (TextureRow, Option<Vec<u8>>)>) -> Result<(), Error> {
        let folder = self.run.dir.join(THUMBNAILS);
        std::fs::create_dir_all(&folder).map_err(Error::writing(&folder))?;
        let mut table = self.table()?;
        for (row, png) in files {
            png.map(|png| write_file(&thumbnail_path(&self.run.dir, &row.file), png)).transpose()?;
            table.write(&row)?;
        }
        self.close(table)
    }
}

impl Run {
    /// A PNG image.
    pub fn thumbnail(&self, file: &TextureRow) -> Option<Vec<u8>> {
        std::fs::read(thumbnail_path(&self.dir, &file.file)).ok()
    }
}
