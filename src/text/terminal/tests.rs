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

/// Transcribes `text`, in which `^` stands for ESC. A line that may be left out under a marker starts with `~`.
fn told(text: &str) -> String {
    let transcript = transcribe(&text.replace('^', "\x1b"), |line| line.contains("ERROR")).expect("controls");
    let mark = |line: usize| if transcript.superseded.contains(&(line as u32)) { "~" } else { "" };
    transcript.text.split_inclusive('\n').enumerate().flat_map(|(index, line)| [mark(index), line]).collect()
}

#[test]
fn a_gauge_that_moves_on_leaves_its_last_frame() {
    assert_eq!(told("\rup  9%\rup 10%\rup 10%\rup 99%  \n"), "up 99%\n");
    assert_eq!(told("\ra.bin 0%\ra.bin 99%\n"), "a.bin 99%\n");
    assert_eq!(told("3/9 at 900 kB/s\r^[K4/9 at 1.2 MB/s\n"), "4/9 at 1.2 MB/s\n");
    assert_eq!(told("Copying: 10%\x08\x08\x0820%\x08\x08\x0830%\n"), "Copying: 30%\n");
    assert_eq!(told("wait |\x08/\x08-\x08\\\n"), "wait \\\n");
    assert_eq!(told("⠙^[1G^[K⠹^[1G^[Kadded 3\n"), "added 3\n");
    assert_eq!(told("Linking...\rLinking... done\n"), "Linking... done\n");
    assert_eq!(told("a 1%\nb 1%\n^[2A^[Ja 5%\nb 7%\n"), "a 5%\nb 7%\n");
    assert_eq!(told("\nRUNS a\n^[A^[K^[A^[Kone\n\nRUNS a\n"), "one\n\nRUNS a\n");
}

#[test]
fn a_frame_that_is_only_similar_needs_a_marker_to_go() {
    assert_eq!(told("read 5 rows\rread 9 rows\n"), "~read 5 rows\nread 9 rows\n");
    assert_eq!(told("1/3 sent a\r2/3 sent b\r3/3 sent c\n"), "~1/3 sent a\n~2/3 sent b\n3/3 sent c\n");
    assert_eq!(told("45%\r 50%\n"), "~45%\n 50%\n");
    assert_eq!(told("\r90%\r50%\r20%\n"), "~90%\n~50%\n20%\n");
    assert_eq!(told("at 1%\r     \rnote\nat 2%\n"), "~at 1%\nnote\nat 2%\n");
    assert_eq!(told("1%\r2%\r3%\r"), "~1%\n~2%\n3%\n");
}

#[test]
fn whatever_else_a_screen_would_hide_stays() {
    for hide in ["\r", "\r^[K", "^[2K\r", "\n^[A", "\n^[F^[J", "^[9D", "^[G^[9P", "^[1K^[G", "\r    \r", "^[2J^[H"] {
        assert_eq!(told(&format!("boom{hide}done\n")), "boom\ndone\n", "{hide:?}");
    }
    assert_eq!(told("x ^7wait^8^[Kok"), "x wait\nx ok");
    assert_eq!(told("exit 1\x080\n"), "~exit 1\nexit 0\n");
    assert_eq!(told("\rERROR 1/9\rERROR 2/9\rERROR 3/9\n"), "ERROR 1/9\nERROR 2/9\nERROR 3/9\n");
    assert_eq!(told("1,45%\r2,46%\r3,47%\r\n"), "1,45%\n2,46%\n3,47%\n");
    assert_eq!(told("row 1\r\rrow 2\rrow 2\r"), "row 1\n\nrow 2\nrow 2\n");
}

#[test]
fn bold_and_links_read_as_text() {
    assert_eq!(told("b\x08bo\x08o_\x08l_\x08d"), "bold");
    assert_eq!(told("^]8;;https://example.com^\\docs^]8;;^\\."), "docs (https://example.com).");
    assert_eq!(told("^]8;;file:///a.c\x07a.c^]8;;\x07 ^]8;;https://a.b\x07https://a.b^]8;;\x07"), "a.c https://a.b");
}

#[test]
fn origins_name_the_input_lines() {
    let origins = |text| transcribe(text, |_| false).unwrap().origins;
    assert_eq!(origins("a\r\nb\r\n"), [0, 1]);
    assert_eq!(origins("a\nwait\n\x1b[A\x1b[Kb\rc\nd"), [0, 1, 2, 2, 3]);
}

#[test]
fn frames_cannot_blow_up_the_transcript() {
    for step in ["^[2000Cx\n", "\x08x\x08y", "^[9999;9999Hx^[1Hx"] {
        let text = "a".repeat(1000) + &step.replace('^', "\x1b").repeat(100_000);
        assert!(transcribe(&text, |_| false).unwrap().text.len() < 3 * text.len() + (2 << 20), "{step}");
    }
}

#[cfg(not(target_arch = "wasm32"))]
proptest::proptest! {
    #[test]
    fn any_input_renders_once_and_for_all(
        text in "([a-c é日\t\r\n\x07\x08]|\x1b[78DEMc\\]P\\\\]?|\x1b\\[[0-3]?(2047)?[A-HJKPX@dm]?){0,60}"
    ) {
        let Some(screen) = render(&text) else { return Ok(()) };
        assert!(render(&screen.text).is_none());

        let (rendered, trace) = render_traced(&text).unwrap();
        assert_eq!(rendered, screen.text);
        let traced: String = trace.sources(0..rendered.len()).map(|source| &text[source]).collect();
        assert_eq!(traced.replace([' ', '\n'], ""), rendered.replace([' ', '\n'], ""));
    }

    #[test]
    fn a_transcript_has_every_word(
        gaps in proptest::collection::vec("([ \t\r\n\x07\x08]|\x1b[78DEMc]|\x1b\\[[0-3]?(2047)?[A-HJKPX@dm]){1,4}", 1..26)
    ) {
        let words: Vec<String> = ('a'..='z').take(gaps.len()).map(|letter| format!("<{letter}é日>")).collect();
        let text: String = words.iter().zip(&gaps).flat_map(|(word, gap)| [word.as_str(), gap]).collect();
        let Some(transcript) = transcribe(&text, |_| false) else { return Ok(()) };
        assert!(words.iter().all(|word| transcript.text.contains(word)), "{:?}", transcript.text);
        assert!(transcribe(&transcript.text, |_| false).is_none());
        assert_eq!(transcript.origins.len(), transcript.text.lines().count());
        assert!(transcript.origins.is_sorted());
        assert!(transcript.origins.iter().all(|&line| line as usize <= text.matches('\n').count()));
    }
}
