use super::*;

/// Renders `text`, in which `^` stands for ESC.
fn shown(text: &str) -> String {
    render(&text.replace('^', "\x1b")).expect("something to render").text
}

#[test]
fn plain_text_needs_no_rendering() {
    assert!(render("").is_none());
    assert!(render("a\tb\0c\n  d é \n").is_none());
}

#[test]
fn escapes_that_show_nothing_go() {
    assert_eq!(shown("\u{feff}a \r\nb\r\n"), "a \nb\n");
    assert_eq!(shown("^[1;38:5:9m^[Kred^(B^[m\x0f\tx\x07^[?25l^[2 q"), "red\tx");
    assert_eq!(shown("^]8;;https://example.com^\\link^]8;;^\\ ^]0;title\x07^Pq#0^\\end"), "link end");
}

#[test]
fn overwritten_text_goes() {
    assert_eq!(shown("10%\r100%\rdone\n"), "done\n");
    assert_eq!(shown("working\rok\n"), "okrking\n");
    assert_eq!(shown("working\rok     \r\r\n"), "ok\n");
    assert_eq!(shown("b\x08bo\x08o_\x08l_\x08d"), "bold");
    assert_eq!(shown("a: wait\nb: wait\n^[2A^[2Ka: ok\r^[2Bend\n"), "a: ok\nb: wait\nend\n");
    assert_eq!(shown("keep\n1\n2\n^[2F^[Jnew\n"), "keep\nnew\n");
    assert_eq!(shown("x ^7wait^8^[Kok"), "x ok");
    assert_eq!(shown("abcdef^[2G^[2P^[@^[2C^[X"), "a d f");
    assert_eq!(shown("abcd\r日本\n\ta\r\tb"), "日本\n\tb");
}

#[test]
fn real_output_survives_what_would_hide_it() {
    for hide in ["^[2J^[3J^[H", "^[H^[J", "^c", "^[?1049h^[H^[?1049l", "^[999A^[J", "^[1;1H", "^8", "^[1J"] {
        assert_eq!(shown(&format!("error: boom\n{hide}done\n")), "error: boom\ndone\n", "{hide}");
    }
    assert_eq!(shown("^[?1049hpanic^[?1049lbye"), "panic\nbye");
    assert_eq!(shown("^]0;error one\nerror two\x07"), "0;error one\nerror two");
    assert_eq!(shown("^Perror ^[31mred"), "error red");
    assert_eq!(shown("^[3\nerror ^[1; failed ^é^"), "\nerror  failed é");
    assert_eq!(shown("one\n^7^[24;0fProgress: 10%^8two\n"), "one\nProgress: 10%\ntwo\n");
}

#[test]
fn origins_name_the_input_lines() {
    assert_eq!(render("a\r\nb\r\n").unwrap().origins, [0, 1]);
    assert_eq!(render("a\nwait\n\x1b[A\x1b[Kb\nc").unwrap().origins, [0, 2, 3]);
}

#[test]
fn long_lines_and_tall_outputs_stay_whole() {
    let text = "é long line ".repeat(2000) + &"\nrow".repeat(2000);
    assert_eq!(shown(&format!("x\r{text}")), text);
}

#[test]
fn jumps_cannot_blow_up_the_output() {
    for jump in ["^[99999999999Cx\n", "^[200Bx", "^[9999;9999Hx^[1Hx", "xy^[D^[2000@\n"] {
        let text = jump.repeat(20_000);
        assert!(shown(&text).len() < 2 * text.len(), "{jump}");
    }
}

#[test]
fn a_trace_leads_back_to_the_source() {
    let text = "key=ab\x1b[31mcd\x1b[0m\nxxé2\r12";
    let (rendered, trace) = render_traced(text).unwrap();
    assert_eq!(rendered, "key=abcd\n12é2");
    let sources = |range| trace.sources(range).map(|source| &text[source]).collect::<Vec<_>>();
    assert_eq!(sources(5..8), ["b", "cd"]);
    assert_eq!(sources(9..14), ["12", "é2"]);
}

#[cfg(not(target_arch = "wasm32"))]
proptest::proptest! {
    #[test]
    fn any_input_renders_once_and_for_all(
        text in "([a-c é日\t\r\n\x07\x08]|\x1b[78DEMc\\]P\\\\]?|\x1b\\[[0-3]?(2047)?[A-HJKPX@dm]?){0,60}"
    ) {
        let Some(screen) = render(&text) else { return Ok(()) };
        assert!(render(&screen.text).is_none());
        assert_eq!(screen.origins.len(), screen.text.lines().count());
        assert!(screen.origins.is_sorted());
        assert!(screen.origins.iter().all(|&line| line as usize <= text.matches('\n').count()));

        let (rendered, trace) = render_traced(&text).unwrap();
        assert_eq!(rendered, screen.text);
        let traced: String = trace.sources(0..rendered.len()).map(|source| &text[source]).collect();
        assert_eq!(traced.replace([' ', '\n'], ""), rendered.replace([' ', '\n'], ""));
    }
}
