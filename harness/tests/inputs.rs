//! Seeded damage to everything that people type or save: it is read or refused, and never panics.
//!
//! `TEXGAUGE_FUZZ=N` tries N times as many inputs.

use std::panic::{AssertUnwindSafe, catch_unwind};

use texgauge::internals::{Baseline, Digest, Drivers, Rng, build_script, render_junit, write_pages};
use texgauge::matrix::{Axis, Case, Filter, Matrix, Purpose, Selection, Shard};
use texgauge::record::Run;

use crate::support::{Lab, SMALL_SUITE};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "0", "1", "7", "-1", "4096", "65536", "4294967295", "18446744073709551616", "1e308", "0.0000001", "nan", "max", "4096b",
    "x", "b", "*", "@", "=", "/", ",", ".", ":", "%", "\"", "'", "[", "]", "{", "}", "[]", "null", "", " ", "\n", "\r\n",
    "\0", "\u{feff}", "é", "×", "GL_",
];

/// Replaces, adds, drops or repeats a few words, or cuts the text short.
fn damaged(text: &str, rng: &mut Rng) -> String {
    let bytes = text
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() || *a == b'_' || *b == b'_');
    let mut words: Vec<&[u8]> = bytes.collect();
    for _ in 0..=rng.below(3) {
        let (at, other) = (rng.below(words.len()), *rng.pick(&words));
        match rng.below(16) {
            0 => words.truncate(at + 1),
            1..=3 => words.insert(at, rng.pick(PIECES).as_bytes()),
            4..=6 => words[at] = other,
            _ => words[at] = rng.pick(PIECES).as_bytes(),
        }
    }
    String::from_utf8_lossy(&words.concat()).into_owned()
}

fn scaled(count: usize) -> usize {
    count * std::env::var("TEXGAUGE_FUZZ").map_or(1, |times| times.parse().unwrap())
}

/// How many of `count` damaged copies `reads` took.
fn taken(sample: &str, count: usize, mut reads: impl FnMut(&str) -> bool) -> usize {
    let rng = &mut Rng::new(1);
    assert!(reads(sample), "{sample}");
    let mut attempt =
        |text: &str| catch_unwind(AssertUnwindSafe(|| reads(text))).unwrap_or_else(|_| panic!("with\n{text}"));
    (0..scaled(count)).filter(|_| attempt(&damaged(sample, rng))).count()
}

/// Some must be taken and some refused, or the damage tests nothing.
fn assert_mixed(taken: usize, count: usize) {
    assert!(0 < taken && taken < scaled(count), "{taken} of {}", scaled(count));
}

fn fuzz(sample: &str, count: usize, reads: impl FnMut(&str) -> bool) {
    assert_mixed(taken(sample, count, reads), count);
}

/// A refusal must name the file.
fn fuzz_file<T>(sample: &str, count: usize, load: impl Fn(&std::path::Path) -> Result<T, texgauge::matrix::Error>) {
    let lab = Lab::new();
    fuzz(sample, count, |text| {
        lab.write("input.toml", text);
        load(&lab.path("input.toml"))
            .inspect_err(|error| assert!(error.to_string().contains(".toml"), "{error}"))
            .is_ok()
    });
}

#[test]
fn ids_filters_and_shards_parse_back_to_themselves() {
    fn parses_back<T: std::str::FromStr + std::fmt::Display + PartialEq>(text: &str) -> bool {
        text.parse::<T>()
            .inspect(|value| assert!(value.to_string().parse().is_ok_and(|again: T| again == *value)))
            .is_ok()
    }
    let id = "s/api=gl/format=bc7/target=3d/size=3b+1x8x4/level=1/offset=4x0/region=4x4/row_length=9/file=a:b%20c.dds";
    fuzz(id, 5000, parses_back::<Case>);
    for filter in ["format=bc1,astc_*", "size=64x64,3bx2b+1", "file=a:b.dds,*x*"] {
        fuzz(filter, 2000, parses_back::<Filter>);
    }
    fuzz("2/8", 1000, parses_back::<Shard>);
}

#[test]
fn any_values_on_the_axes_give_a_script_or_a_reason() {
    let lab = Lab::small();
    lab.check("r", "--filter level=1 --filter format=r8").exits(0);
    let caps = &lab.run("r").manifest.caps["gl"];
    let sizes = ["0", "1", "3", "1b", "5x3", "9x2x3", "1x1x7", "2b+1x1", "maxx1", "1x65536", "4096b+65536x1"];
    let values =
        Vec::from_iter(Axis::ALL.iter().map(|axis| [axis.values(), sizes.map(String::from).to_vec()].concat()));
    let rng = &mut Rng::new(1);
    let mut built = 0;
    for _ in 0..scaled(10_000) {
        let mut case = Case::default();
        for _ in 0..10 {
            let axis = rng.below(Axis::ALL.len() - 1);
            let _ = case.set(Axis::ALL[axis], rng.pick::<String>(&values[axis]));
        }
        // Long strides are legal, and slow to fill.
        let quick = |plan: texgauge::matrix::Plan| {
            plan.shape.texels() < 1 << 12 && plan.store.pixels(16, plan.region.size, 3).length < 1 << 16
        };
        let attempt = || case.plan().is_ok_and(quick) && build_script(&case, caps, 1).is_ok();
        built += usize::from(catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| panic!("with {case}")));
    }
    assert!(built > 100, "{built}");
}

#[test]
fn damaged_case_files() {
    let more = "draws = 2\nsample = { source = ['client', 'pbo*'] }\nexclude = [{ format = '@mine', level = 1 }]\n\
        [suite.small.full]\nsize = '3b+1x8'\n[groups]\nmine = ['r8', '@bc']\n";
    fuzz_file(&[SMALL_SUITE, more].concat(), 1000, |path| {
        let cases = Matrix::load(path)?.cases(Purpose::Check, &Selection { full: true, ..Selection::default() })?;
        cases.take(5).for_each(|case| assert_eq!(case.id().parse(), Ok(case)));
        Ok(())
    });
}

#[test]
fn damaged_driver_files_and_baselines() {
    let drivers =
        "[stock]\n[new]\ndevice = 1\negl_library = 'a/libEGL.so'\nenv = { LD_LIBRARY_PATH = 'a:b', A = 'b' }\n";
    fuzz_file(drivers, 2000, Drivers::load);
    let baseline = "[driver]\nvendor = 'Mesa*'\nrenderer = 'llvm*'\napi = ['gl']\n[[known]]\nreason = 'bug'\nstatus = 'fail'\n\
        symptom = 'wrong texels'\nwhen = ['format=bc*', 'level=1']\nexcept = ['s/api=gl/format=bc1/target=2d/size=8x8']\n";
    fuzz_file(baseline, 2000, Baseline::load);
}

#[test]
fn damaged_result_files() {
    let lab = Lab::new();
    lab.write("cases.toml", "[suite.c]\noffset = ['0x0', '1x1']\n[suite.t]\npurpose = 'bench'\nsize = [8, 16]");
    lab.texgauge("run --cases cases.toml --rounds 2 --out r").fault("wrong-texel").exits(1);
    let evidence = lab.path("r/evidence").read_dir().unwrap().next().unwrap().unwrap().file_name();
    // The files hold times, so the damage differs from run to run, and one file may refuse all of it.
    let mut all = 0;
    for name in ["run.json", "checks.csv", "timings.csv", "samples.csv", &format!("evidence/{}", evidence.display())] {
        let name = format!("r/{name}");
        let sample = lab.read(&name);
        all += taken(&sample, 40, |text| {
            lab.write(&name, text);
            let reported = Run::open(&lab.path("r")).and_then(|run| {
                let digest = Digest::read(&run)?;
                render_junit(&run.manifest, &digest);
                write_pages(&run, &digest.causes)
            });
            reported.is_ok()
        });
        lab.write(&name, sample);
    }
    assert_mixed(all, 5 * 40);
}

#[test]
fn spellings_on_the_command_line_change_nothing_and_mistakes_get_a_hint() {
    let ids = |filter: &str| Filter::to_string(&filter.parse().unwrap());
    for (usual, others) in [
        (
            "format=astc_4x4",
            &["FORMAT = ASTC_4X4,", "format=GL_COMPRESSED_RGBA_ASTC_4x4_KHR", "format=GL_COMPRESSED_RGBA_ASTC_4x4"][..],
        ),
        ("format=bc7", &["format=COMPRESSED_RGBA_BPTC_UNORM", "format=gl_compressed_rgba_bptc_unorm_arb"]),
        ("size=64x64", &["size=64X64", "size=64 × 64", "size=64"]),
        ("target=2d", &["target=GL_TEXTURE_2D", "target=2D\r"]),
    ] {
        others.iter().for_each(|other| assert_eq!(ids(other), usual));
    }
    for (filter, hint) in [
        ("format=dxt1", "did you mean `bc1`?"),
        ("api=gles3", "did you mean `es3`?"),
        ("format=bc1,atsc*", "`atsc*` matches no value"),
        ("offset=4,8", "4x8"),
    ] {
        Lab::new().texgauge("list --filter").arg(filter).exits(2).says(hint);
    }
}
