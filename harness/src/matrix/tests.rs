//! Case files in, cases or messages out.

use super::*;

fn load(text: &str) -> Result<Matrix, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    std::fs::write(&path, text).unwrap();
    Matrix::load(&path)
}

fn ids(matrix: &Matrix, selection: &Selection) -> Vec<String> {
    matrix.cases(Purpose::Check, selection).unwrap().map(|case| case.id()).collect()
}

fn listed(text: &str) -> Vec<String> {
    ids(&load(text).unwrap(), &Selection::default())
}

const SAMPLED: &str = "[suite.s]\nformat = ['rgba8', 'bc7']\ntarget = ['2d', '3d']\ndraws = 5\nfull.draws = 9\n\
    sample = { alignment = '*', source = '*', level = [0, 1], offset = ['0', '1b'] }";

#[test]
fn axes_cross_and_exclusions_apply() {
    let text = "[suite.s]\nformat = ['bc1', 'astc_6x5']\nsize = '2b+1x1b'\nlevel = [0, 1]\nexclude = [{ format = '@bc', level = 1 }]";
    let expected = [
        "s/api=gl/format=bc1/target=2d/size=9x4",
        "s/api=gl/format=astc_6x5/target=2d/size=13x5",
        "s/api=gl/format=astc_6x5/target=2d/size=13x5/level=1",
    ];
    assert_eq!(listed(text), expected);
}

#[test]
fn spelling_changes_nothing() {
    let clean = listed("[suite.s]\nformat = 'bc7'\nsize = '64x64'\ntarget = 'cube_nx'\noffset = '0x4'");
    let typed = "\u{feff}\r\n[Suite.S]\r\n\r\nFormat = 'GL_COMPRESSED_RGBA_BPTC_UNORM'\r\nSIZE = ' 64 X 64'\r\n\
        target = 'GL_TEXTURE_CUBE_MAP_NEGATIVE_X'\r\noffset = 0x4\r\n";
    assert_eq!(listed(typed), clean);
}

#[test]
fn a_mistake_names_its_line_and_the_nearest_name() {
    for (text, message) in [
        ("[suite.s]\nformat = [\n'bc1',\n'rgba16ff']", ":4: format: `rgba16ff` is not known; did you mean `rgba16f`?"),
        ("[suite.s]\naligment = 1", ":2: key `aligment` is not known; did you mean `alignment`?"),
        ("[suite.s]\nformat = '@bcc'", ":2: group `bcc` is not known; did you mean `bc`?"),
        ("[groups]\na = '@a'\n[suite.s]\nformat = '@a'", ":2: group `a` contains itself"),
        ("[suite.s]\nsize = '4x'", ":2: size: `4x` is not a size"),
        ("\n[suite.s]\napi = 'es2'", ":2: suite `s` has no case with api=es2: the API lacks the format"),
        (
            "[suite.s]\nformat = '*'\ntype = '*'\nlayout = '*'\nerror = '*'\naround = '*'\ntarget = '*'",
            "combinations; the limit is",
        ),
    ] {
        let error = load(text).unwrap_err().to_string();
        assert!(error.contains("mine.toml") && error.contains(message), "{error}");
    }
}

#[test]
fn filters_shards_and_full_keep_the_same_draws() {
    let matrix = load(SAMPLED).unwrap();
    let all = ids(&matrix, &Selection::default());
    assert_eq!(all.len(), 20);

    let filters = vec!["source=pbo*".parse().unwrap(), "TARGET=3D".parse().unwrap()];
    let wanted: Vec<_> =
        all.iter().filter(|id| id.contains("source=pbo") && id.contains("target=3d")).cloned().collect();
    assert!(!wanted.is_empty());
    assert_eq!(ids(&matrix, &Selection { filters, ..Selection::default() }), wanted);

    let shard = |index| ids(&matrix, &Selection { shard: Some(Shard { index, count: 3 }), ..Selection::default() });
    let mut sharded = [1, 2, 3].map(shard).concat();
    sharded.sort_by_key(|id| all.iter().position(|other| other == id));
    assert_eq!(sharded, all);

    let full = ids(&matrix, &Selection { full: true, ..Selection::default() });
    assert!(full.len() == 36 && all.iter().all(|id| full.contains(id)));
}

#[test]
fn adding_a_format_keeps_the_other_cases() {
    let more = listed(&SAMPLED.replace("'rgba8',", "'r8', 'rgba8',"));
    assert!(listed(SAMPLED).iter().all(|id| more.contains(id)));
}

#[test]
fn every_format_is_in_the_plain_or_the_compressed_group() {
    let grouped = load("[suite.s]\nformat = ['@plain', '@compressed']").unwrap().suites[0].values(Axis::Format, false);
    for format in Axis::Format.settings() {
        assert!(grouped.contains(&format), "most suites would miss {format}: add it to cases/groups.toml");
    }
}

#[test]
fn the_default_matrix_loads_as_a_users_would_and_its_ids_parse_back() {
    let matrix = Matrix::load(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("cases")).unwrap();
    let mut seen = std::collections::HashSet::new();
    for (index, case) in matrix.cases(Purpose::Check, &Selection::default()).unwrap().enumerate() {
        let id = case.id();
        if index % 16 == 0 {
            assert_eq!(id.parse(), Ok(case));
            assert!(id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/=_-".contains(&byte)), "{id}");
        }
        assert!(seen.insert(id));
    }
    assert!(seen.len() >= 100_000, "{}", seen.len());
}
