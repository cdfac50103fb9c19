//! `--texture`, on files written here.

#[path = "../src/texture/tests/files.rs"]
mod files;

use files::{DdsFormat, ZLIB, ZSTD};
use texgauge::internals::Rng;
use texgauge::matrix::id;
use texgauge::record::{Status, TextureRow, TimingRow};

use crate::support::Lab;

fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    Rng::new(length as u64).fill(&mut bytes);
    bytes
}

/// RGBA8, 9x5, with all four levels.
fn plain() -> Vec<u8> {
    files::dds(DdsFormat::Dxgi(28), [9, 5, 0, 0, 1, 4], &noise(4 * (45 + 8 + 2 + 1)))
}

fn statuses(lab: &Lab, run: &str, file: &str) -> Vec<(Status, String)> {
    let rows = lab.checks(run).into_iter().filter(|row| id::value(&row.id, "file").unwrap().ends_with(file));
    rows.map(|row| (row.status, row.detail)).collect()
}

/// The data is noise, so it has illegal ASTC blocks and floats that are not finite.
#[test]
fn every_kind_of_file_passes_and_is_shown() {
    let lab = Lab::new();
    let rgb = [glow::RGB8, glow::RGB, glow::UNSIGNED_BYTE];
    let all = [
        ("plain.dds", plain()),
        ("cube.DDS", files::dds(DdsFormat::FourCc(*b"DXT5"), [10, 10, 0, 0, 6, 2], &noise(6 * 16 * (9 + 4)))),
        (
            "volume.dds",
            files::dds(DdsFormat::Masks(0x40, 16, [0xF800, 0x7E0, 0x1F, 0]), [3, 2, 2, 0, 1, 2], &noise(26)),
        ),
        ("array.ktx2", files::ktx2(165, [13, 7, 0, 3, 1, 2], ZSTD, &[noise(3 * 16 * 6), noise(3 * 16)])),
        ("cubes.ktx2", files::ktx2(97, [2, 2, 0, 2, 6, 1], ZLIB, &[noise(12 * 4 * 8)])),
        ("etc1.ktx", files::ktx1([0x8D64, 0, 0], [8, 8, 0, 0, 1, 1], true, &[(32, noise(32))])),
        ("line.ktx", files::ktx1(rgb, [5, 0, 0, 0, 1, 1], false, &[(16, noise(16))])),
    ];
    all.iter().for_each(|(name, file)| lab.write(&format!("art/a & 'b'/{name}"), file));
    lab.write("art/notes.txt", "not a texture");
    lab.write("art/._plain.dds", "a resource fork");
    lab.texgauge("check --texture art --out r").exits(0).says("art/a & 'b'/cube.DDS");
    for (name, _) in &all {
        let passes = statuses(&lab, "r", name).iter().filter(|row| row.0 == Status::Pass).count();
        assert!(passes >= 5, "{name}");
    }
    assert_eq!(lab.run("r").table::<TextureRow>().unwrap().len(), all.len());
    std::fs::remove_dir_all(lab.path("art")).unwrap();
    lab.texgauge("report r").exits(0);
    assert_eq!(lab.read("r/report.html").matches("data:image/png").count(), all.len());
}

#[test]
fn a_wrong_texel_in_a_tile_is_found_and_its_id_runs_alone() {
    let lab = Lab::new();
    lab.write("plain.dds", plain());
    lab.texgauge("check --texture ./plain.dds --filter api=gl --out r").fault("wrong-texel").exits(1);
    lab.assert_only("r", |id| id.contains("around=tiles"), Status::Fail, "wrong texels");
    let failed = lab.checks("r").into_iter().find(|row| row.status == Status::Fail).unwrap();
    lab.texgauge("check --out again --id").arg(&failed.id).fault("wrong-texel").exits(1);
    // As `repro` shrinks it.
    lab.texgauge("list --id").arg(failed.id.replace("/file=plain.dds", "")).exits(0);
    lab.texgauge("list --id").arg(failed.id.replace("plain", "gone")).exits(2).says("there is no file gone.dds");
}

#[test]
fn a_broken_file_is_named_and_the_others_run() {
    let lab = Lab::new();
    lab.write("art/good.dds", plain());
    lab.write("art/cut.dds", &plain()[..200]);
    lab.write("art/basis.ktx2", files::ktx2(0, [4, 4, 0, 0, 1, 1], ZSTD, &[noise(16)]));
    lab.write("art/astc.ktx2", files::ktx2(157, [4, 4, 0, 0, 1, 1], 0, &[noise(16)]));
    let output = lab.texgauge("check --texture art --filter api=gl --out r").fault("hide-astc").exits(2);
    output.says("art/cut.dds: the last level should end at byte 372, but the file has 200 bytes");
    assert!(lab.read("r/summary.md").contains("1 broken file"));
    let only = |file, status, text: &str| {
        let rows = statuses(&lab, "r", file);
        assert!(!rows.is_empty() && rows.iter().all(|row| row.0 == status && row.1.contains(text)), "{rows:?}");
    };
    only("good.dds", Status::Pass, "");
    only("basis.ktx2", Status::Skip, "ktx transcode");
    only("astc.ktx2", Status::Skip, "GL_KHR_texture_compression_astc_ldr");

    lab.texgauge("list --texture art").exits(2).says("file=art:good.dds");
    lab.texgauge("check --texture art/basis.ktx2 --out skipped").exits(3).says("ktx transcode");
    lab.texgauge("check --texture absent.dds").exits(2).says("absent.dds");
    lab.texgauge("check --texture r").exits(2).says("holds no .dds");
}

#[test]
fn a_file_is_timed_by_each_path_and_a_skip_says_why_not() {
    let lab = Lab::new();
    lab.write("art/plain.dds", plain());
    lab.write("art/basis.ktx2", files::ktx2(0, [4, 4, 0, 0, 1, 1], ZSTD, &[noise(16)]));
    lab.texgauge("bench --texture art --filter api=gl --rounds 2 --out r").exits(0).says("Fastest path");
    let timings = lab.run("r").table::<TimingRow>().unwrap();
    assert_eq!(Vec::from_iter(timings.iter().map(|timing| timing.bytes)), [224; 4 * 3]);
    assert_eq!(statuses(&lab, "r", "basis.ktx2")[0].0, Status::Skip);

    lab.texgauge("bench --texture art/plain.dds --filter api=gl --full --rounds 2 --out wide").exits(0);
    let timings = lab.run("wide").table::<TimingRow>().unwrap();
    assert_eq!(timings.iter().filter(|timing| timing.id.contains("/strategy=")).count(), 5 * 3);
}

#[test]
fn runs_are_compared_on_one_path_for_the_files_that_both_take() {
    let lab = Lab::new();
    ["a", "b"].iter().for_each(|name| lab.write(&format!("art/{name}.dds"), plain()));
    lab.write("art/astc.ktx2", files::ktx2(157, [4, 4, 0, 0, 1, 1], 0, &[noise(16)]));
    for (run, fault, files) in [("all", "", 3), ("less", "hide-astc", 2)] {
        lab.texgauge(&format!("bench --texture art --filter api=gl --rounds 2 --out {run}")).fault(fault).exits(0);
        assert!(lab.read(&format!("{run}/summary.md")).contains(&format!("| gl | {files} | pbo around=tiles |")));
    }
    lab.texgauge("compare all less --out c").exits(0).says("of the 12 cases that the runs share");
    let summary = lab.read("c/summary.md");
    assert_eq!([summary.matches("| gl | 2 |").count(), summary.matches("pick: ").count()], [4, 2], "{summary}");
}

#[test]
fn merged_shards_keep_the_files() {
    let lab = Lab::new();
    lab.write("plain.dds", plain());
    for shard in 1..=2 {
        lab.texgauge(&format!("check --texture plain.dds --shard {shard}/2 --out {shard}")).exits(0);
    }
    lab.texgauge("merge 1 2 --out r").exits(0);
    assert!(lab.read("r/report.html").contains("data:image/png"));
}
