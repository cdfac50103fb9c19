//! Baselines read, judged and drafted.

use super::*;
use crate::analysis::digest::Digest;
use crate::record::{Manifest, Writer};
use crate::toml_file::File;

const HEAD: &str = "[driver]\nvendor = 'acme'\nrenderer = 'GPU *'\napi = 'GL'\n";

fn contexts() -> BTreeMap<String, Identity> {
    let identity = Identity {
        vendor: "Acme".into(),
        renderer: "gpu 9 (LLVM 15.0.6, \"256 bits\")".into(),
        version: "4.6 (Core Profile) Mesa 22.3.6".into(),
        ..Identity::default()
    };
    [("gl".to_owned(), identity.clone()), ("es3".to_owned(), identity)].into()
}

fn read(text: &str) -> Result<Baseline, String> {
    let file = read::known_failures(&File { name: "known.toml".into(), text: text.into() });
    let mut baseline = Baseline { files: vec![file.map_err(|error| error.to_string())?] };
    baseline.narrow_to(&contexts());
    Ok(baseline)
}

fn id(format: &str, width: u32) -> String {
    format!("s/api=gl/format={format}/target=2d/size={width}x4")
}

fn row(id: &str, status: Status, symptom: &str) -> CheckRow {
    CheckRow { id: id.to_owned(), status, detail: format!("{symptom}: there") }
}

#[test]
fn only_the_listed_way_of_failing_is_excused() {
    let baseline =
        read(&format!("{HEAD}[[known]]\nreason = 'bug 1'\nsymptom = 'wrong texels'\nwhen = 'format=BC*'")).unwrap();
    let judged = |id: &str, status, symptom| baseline.judge(row(id, status, symptom)).status;
    let listed = id("bc7", 4);
    assert_eq!(judged(&listed, Status::Fail, "wrong texels"), Status::ExpectedFail);
    assert_eq!(judged(&listed, Status::Fail, "lost precision"), Status::ExpectedFail);
    assert_eq!(judged(&listed, Status::Fail, "wrong error"), Status::Fail);
    assert_eq!(judged(&listed, Status::Crash, "crash"), Status::Crash);
    assert_eq!(judged(&listed, Status::Flake, "flake"), Status::Flake);
    assert_eq!(judged(&listed, Status::Pass, ""), Status::UnexpectedPass);
    assert_eq!(judged(&listed, Status::Skip, ""), Status::Skip);
    assert_eq!(judged(&id("rgba8", 4), Status::Fail, "wrong texels"), Status::Fail);
    assert_eq!(judged(&listed.replace("=gl", "=es3"), Status::Fail, "wrong texels"), Status::Fail);
}

#[test]
fn a_listed_flake_may_pass_or_flake_but_not_fail_for_good() {
    let listed = id("bc7", 4);
    let baseline = read(&format!("{HEAD}[[known]]\nreason = 'race'\nstatus = 'flake'\nids = '{listed}'")).unwrap();
    let judged =
        [Status::Pass, Status::Flake, Status::Fail].map(|status| baseline.judge(row(&listed, status, "x")).status);
    assert_eq!(judged, [Status::Pass, Status::ExpectedFail, Status::Fail]);
}

#[test]
fn a_file_is_for_its_own_driver_and_version() {
    let applies = |head: &str| !read(head).unwrap().files.is_empty();
    assert!(applies(HEAD) && applies(&format!("{HEAD}version = '*Mesa 22.*'")));
    assert!(!applies(&HEAD.replace("acme", "other")) && !applies(&format!("{HEAD}version = '*Mesa 25.*'")));
    assert_eq!(draft::without_versions("llvmpipe (LLVM 15.0.6, 256 bits)"), "llvmpipe (LLVM *, * bits)");
}

#[test]
fn mistakes_get_their_line() {
    for (entry, message) in [
        ("when = 'format=bc7'", "known.toml:5: an entry needs a `reason`"),
        ("reason = 'x'", "known.toml:5: an entry needs `when` or `ids`"),
        ("reason = 'x'\nwhen = 'fromat=bc7'", "known.toml:7: axis `fromat` is not known; did you mean `format`?"),
        ("staus = 'fail'", "known.toml:6: key `staus` is not known; did you mean `status`?"),
        ("status = 'pass'", "known.toml:6: status `pass` is not known"),
    ] {
        let error = read(&format!("{HEAD}[[known]]\n{entry}")).err().unwrap();
        assert!(error.starts_with(message), "{error}");
    }
}

/// Drafts a baseline, and checks that it excuses each of the run's failures and no case's turn for the worse.
fn drafted(filters: &[&str], outcome: impl Fn(&str, u32) -> (Status, &'static str)) -> String {
    let cases =
        ["rgba8", "rg8", "bc1", "bc7"].into_iter().flat_map(|format| (1..=60).map(move |width| (format, width)));
    let rows: Vec<_> = cases
        .map(|(format, width)| (id(format, width), outcome(format, width)))
        .map(|(id, (status, symptom))| row(&id, status, symptom))
        .collect();
    let dir = tempfile::tempdir().unwrap();
    let mut manifest = Manifest { contexts: contexts(), ..Manifest::begin(1) };
    manifest.selection.filters = filters.iter().map(|&filter| filter.to_owned()).collect();
    let mut writer = Writer::create(dir.path(), manifest).unwrap();
    let mut table = writer.table().unwrap();
    rows.iter().for_each(|row| table.write(row).unwrap());
    writer.close(table).unwrap();

    let text = draft(&writer.run, &Digest::by_axes(&writer.run).unwrap()).unwrap();
    let baseline = read(&text).unwrap();
    for was in rows {
        assert!(!baseline.judge(was.clone()).status.is_finding(), "{was:?}\n{text}");
        for (status, symptom) in [(Status::Fail, "wrong texels"), (Status::Crash, "crash")] {
            assert!(was.status == status || !baseline.expects(&row(&was.id, status, symptom)), "{was:?}\n{text}");
        }
    }
    text
}

const PASS: (Status, &str) = (Status::Pass, "");
const FAIL: (Status, &str) = (Status::Fail, "wrong texels");

#[test]
fn an_exact_cause_becomes_a_condition_within_the_runs_filters() {
    let text = drafted(&["target=2d"], |format, _| if format == "bc7" { FAIL } else { PASS });
    assert!(text.contains(r#"when = ["format=bc7", "target=2d"]"#) && !text.contains("ids"), "{text}");
}

#[test]
fn a_particular_symptom_is_held_to_only_where_many_cases_show_it() {
    for (widths, excused) in [(2, true), (40, false)] {
        let imprecise = |format: &str, width| format == "bc7" && width <= widths;
        let text = drafted(
            &[],
            |format, width| if imprecise(format, width) { (Status::Fail, "lost precision") } else { PASS },
        );
        assert_eq!(read(&text).unwrap().expects(&row(&id("bc7", 1), FAIL.0, FAIL.1)), excused, "{text}");
    }
}

#[test]
fn a_draft_holds_exactly_the_failures_however_they_are_scattered() {
    for percent in [3, 30, 60, 95] {
        drafted(&[], |format, width| match crate::random::hash(&id(format, width)) % 100 {
            0 => (Status::Crash, "crash"),
            chance if chance < percent && format.starts_with("bc") => FAIL,
            _ => PASS,
        });
    }
}

#[test]
fn a_cause_that_no_one_condition_fits_is_split_into_exact_ones() {
    let mut points = split::Points::default();
    let fails = |format, width| (format == "bc1" && width <= 2) || (format == "bc7" && width > 4);
    let cases = || ["bc1", "bc7"].into_iter().flat_map(|format| (0..120).map(move |n| (format, n % 6 + 1)));
    cases().for_each(|(format, width)| points.add(&Parsed::new(&id(format, width)), fails(format, width)));
    let conditions = points.conditions();
    assert_eq!(conditions.len(), 2, "{conditions:?}");
    for (format, width) in cases() {
        assert_eq!(conditions.iter().any(|when| Parsed::new(&id(format, width)).meets(when)), fails(format, width));
    }
}
