//! What pytest and Python print around a result.

use crate::support::*;

const BANNER: &str = "============================= test session starts ==============================
platform linux -- Python 3.12.4, pytest-8.3.3, pluggy-1.5.0 -- /srv/shop/.venv/bin/python
cachedir: .pytest_cache
Using --randomly-seed=4471
rootdir: /srv/shop
configfile: pyproject.toml
plugins: randomly-3.15.0, cov-5.0.0, anyio-4.6.0
collecting ... collected 30 items

";
const LIBRARY: &str = "/srv/shop/.venv/lib/python3.12/site-packages";

fn passes() -> String {
    lines(30, |n| format!("tests/test_cart.py::test_{} PASSED [ 50%]", word(n)))
}

fn warnings() -> String {
    let warning = |place: String, message: &str| {
        format!(
            "tests/test_cart.py::test_total\n  {place}: {message}\n    return legacy_rounding(amount, currency)\n\n"
        )
    };
    let foreign = |n| warning(format!("{LIBRARY}/money/{}.py:7", word(n)), "DeprecationWarning: utcnow() will go");
    let own =
        |n| warning(format!("/srv/shop/cart.py:{}", 10 + n), "DeprecationWarning: rounding by float is deprecated");
    (0..4).map(foreign).chain((0..3).map(own)).collect::<String>()
        + &warning(format!("{LIBRARY}/numpy/core.py:9"), "RuntimeWarning: overflow in multiply")
        + "-- Docs: https://docs.pytest.org/en/stable/how-to/capture-warnings.html\n"
        + "======================== 30 passed, 8 warnings in 0.31s ========================\n"
}

fn run(line: &str, text: &str) -> String {
    let result = compress_with(text, &command(line));
    assert_covers(text, &result);
    result.compressed
}

#[test]
fn the_banner_goes_unless_the_installation_may_be_at_fault() {
    let output = run("pytest -v", &format!("{BANNER}{}=== 30 passed in 0.31s ===\n", passes()));
    assert_keeps(&output, &["banner, 30 tests passed]", "--randomly-seed=4471"]);
    assert!(!output.contains("plugins:"));

    let error = "=== ERRORS ===\n___ ERROR at setup of test_tax ___\nE       fixture 'mocker' not found\n";
    let output = run("pytest -v", &format!("{BANNER}{}{error}=== 30 passed, 1 error in 0.31s ===\n", passes()));
    assert_keeps(&output, &["Python 3.12.4", "plugins: randomly"]);
}

#[test]
fn the_projects_own_warnings_stay_and_a_librarys_notices_are_counted() {
    let whole = format!("{BANNER}{}=== warnings summary ===\n{}", passes(), warnings());
    for (line, text) in [("pytest", whole.clone()), ("python -m pytest 2>&1 | tail -20", warnings())] {
        let output = run(line, &text);
        assert_keeps(
            &output,
            &["4 warnings in libraries", "cart.py:10: Deprec", "cart.py:12", "overflow", "8 warnings in"],
        );
        assert_eq!((output.matches("rounding by float").count(), output.contains("utcnow")), (1, false), "{output}");
    }
    assert_keeps(&run("pytest -W always", &whole), &[&warnings()]);
}

#[test]
fn a_long_listing_keeps_its_name_and_what_led_to_the_failure() {
    let source = lines(40, |n| format!("        cart.add(Item(\"{}\", price={n}))", word(n)));
    let ending =
        ">       assert cart.total == 780\nE       assert 779 == 780\n\ntests/test_cart.py:44: AssertionError\n";
    let report = format!("    def test_total():\n{source}{ending}=== 1 failed in 0.10s ===\n");
    for (line, heading) in [("pytest", "=== FAILURES ===\n___ test_total ___\n\n"), ("pytest | tail -46", "")] {
        let output = run(line, &format!("{heading}{report}"));
        assert_keeps(&output, &["def test_total():\n[… lines ", ": excerpt]", "price=34))", ending]);
    }
}

#[test]
fn the_end_of_a_run_is_folded_and_lines_picked_from_it_are_not() {
    let text = passes() + "=== 30 passed in 0.31s ===\n";
    assert_keeps(&run("pytest -v 2>&1 | tail -20", &text), &["30 tests passed"]);
    assert_eq!(run("pytest -v | grep cart | tail -20", &text), text);
}

#[test]
fn a_scripts_traceback_loses_its_library_frames_and_a_file_that_quotes_one_does_not() {
    let frames =
        lines(8, |n| format!("  File \"{LIBRARY}/orm/{0}.py\", line 3, in <module>\n    from .{0} import *", word(n)));
    let own = "Traceback (most recent call last):\n  File \"/srv/shop/run.py\", line 1, in <module>\n    import orm\n";
    let text = format!("{own}{frames}ImportError: no driver\n");
    assert_keeps(&run("python run.py", &text), &[own, "7 library frames", &word(7), "ImportError: no driver"]);
    let file = format!("import orm\n\nEXPECTED = \"\"\"\n{text}\"\"\"\n");
    assert_eq!(compress(&file).compressed, file);
}
